//! n = pick(24, 300, 2000)
//! grid = (n, n); args = [rand(f64, n*n), rand(f64, n*n), out(f64, n*n), i32(n)]
// A matrix product in double precision, with the row in dimension 0.
kernel void KERNEL(global const double* a, global const double* b, global double* c, int n) {
  int row = get_global_id(0), col = get_global_id(1);
  double sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
