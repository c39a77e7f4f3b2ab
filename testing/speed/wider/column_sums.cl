//! n = pick(50, 1500, 10000)
//! grid = (-(-n // 32) * 32,); group = (32,); args = [rand(f32, n*n), rand(f32, n), out(f32, n), i32(n)]
// A transposed matrix times a vector.
kernel void KERNEL(global const float* a, global const float* x, global float* y, int n) {
  int j = get_global_id(0);
  if (j < n) {
    y[j] = 0;
    for (int i = 0; i < n; i++) y[j] += a[i * n + j] * x[i];
  }
}
