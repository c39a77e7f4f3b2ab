//! n = pick(18, 610, 4100)
//! grid = (n,); tol = 1e-3; args = [rand(f32, n*n, 0, 0.3), rand(f32, n*n), out(f32, n*n), out(f32, n*n), i32(n)]
// A recurrence along each row.
kernel void KERNEL(global const float* a, global const float* in, global float* b, global float* x, int n) {
  int row = get_global_id(0);
  b[row * n] = 2, x[row * n] = in[row * n];
  for (int i = 1; i < n; i++) {
    x[row * n + i] = in[row * n + i] - x[row * n + i - 1] * a[row * n + i] / b[row * n + i - 1];
    b[row * n + i] = 2 - a[row * n + i] * a[row * n + i] / b[row * n + i - 1];
  }
}
