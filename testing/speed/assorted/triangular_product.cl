//! n = pick(20, 301, 3001)
//! grid = (-(-n // 16) * 16,) * 2; group = (16, 16); tol = 1e-9; args = [rand(f64, n*n), rand(f64, n*n), out(f64, n*n), i32(n)]
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void KERNEL(global const double* a, global const double* b, global double* c, int n) {
  int i = get_global_id(0), j = get_global_id(1);
  if (i >= n || j >= n) return;
  double sum = 0;
  for (int k = i; k < n; k++) sum += a[k * n + i] * b[k * n + j];
  c[i * n + j] = sum;
}
