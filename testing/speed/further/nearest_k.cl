//! n = pick(20, 1001, 100000); points = pick(30, 700, 4000)
//! grid = (n,); outliers = 0.01; args = [rand(f32, n*3), rand(f32, points*3), out(i32, n*8), i32(points)]
// Keeps the eight nearest points by insertion.
kernel void KERNEL(global const float* queries, global const float* points, global int* out, int count) {
  float3 query = vload3(get_global_id(0), queries);
  float best[8];
  int who[8];
  for (int k = 0; k < 8; k++) best[k] = FLT_MAX, who[k] = -1;
  for (int p = 0; p < count; p++) {
    float3 d = vload3(p, points) - query;
    float r = dot(d, d);
    if (r >= best[7]) continue;
    int k = 7;
    for (; k > 0 && best[k - 1] > r; k--) best[k] = best[k - 1], who[k] = who[k - 1];
    best[k] = r, who[k] = p;
  }
  for (int k = 0; k < 8; k++) out[get_global_id(0) * 8 + k] = who[k];
}
