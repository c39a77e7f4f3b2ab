//! n = pick(10, 394, 4100); d = 32
//! grid = (n,); tol = 1e-3; args = [rand(f32, n*d), rand(f32, n*d), rand(f32, n*d), out(f32, n*d), i32(n)]
// Attention with a running softmax and private arrays.
kernel void KERNEL(global const float* queries, global const float* keys, global const float* values, global float* out, int n) {
  int row = get_global_id(0);
  float query[32], sum[32], top = -INFINITY, total = 0;
  for (int d = 0; d < 32; d++) query[d] = queries[row * 32 + d], sum[d] = 0;
  for (int j = 0; j <= row; j++) {
    float score = 0;
    for (int d = 0; d < 32; d++) score += query[d] * keys[j * 32 + d];
    float higher = fmax(top, score), fade = exp(top - higher), weight = exp(score - higher);
    for (int d = 0; d < 32; d++) sum[d] = sum[d] * fade + weight * values[j * 32 + d];
    total = total * fade + weight, top = higher;
  }
  for (int d = 0; d < 32; d++) out[row * 32 + d] = sum[d] / total;
}
