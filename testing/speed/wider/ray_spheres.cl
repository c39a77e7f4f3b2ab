//! n = pick(30, 450, 4050); outliers = 0.01; tol = 1e-3
//! grid = (n, n); group = (5, 5); args = [rand(f32, 4*24, -1, 1), out(f32, n*n), i32(24)]
// Casting rays at spheres, with one bounce.
kernel void KERNEL(global const float4* spheres, global float* shade, int count) {
  int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
  float3 from = (float3)(0, 0, -4), along = normalize((float3)(x - n / 2, y - n / 2, 1.5f * n));
  float light = 0;
  for (int bounce = 0; bounce < 2; bounce++) {
    float nearest = INFINITY;
    int hit = -1;
    for (int s = 0; s < count; s++) {
      float3 to = spheres[s].xyz - from;
      float b = dot(to, along), d = b * b - dot(to, to) + 0.1f * fabs(spheres[s].w);
      if (d > 0 && b - sqrt(d) > 1e-3f && b - sqrt(d) < nearest) { nearest = b - sqrt(d); hit = s; }
    }
    if (hit < 0) break;
    from += nearest * along;
    float3 normal = normalize(from - spheres[hit].xyz);
    light += fmax(normal.y, 0.1f);
    along -= 2 * dot(along, normal) * normal;
  }
  shade[y * n + x] = light;
}
