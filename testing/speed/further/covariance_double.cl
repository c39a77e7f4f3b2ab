//! m = pick(14, 202, 2050); n = pick(10, 190, 2000)
//! grid = (m,); group = (2,); tol = 1e-9; args = [rand(f64, n*m), out(f64, m*m), i32(m), i32(n)]
// A triangle of sums, accumulated in memory.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void KERNEL(global const double* samples, global double* covariance, int m, int n) {
  int a = get_global_id(0);
  for (int b = a; b < m; b++) {
    covariance[a * m + b] = 0;
    for (int i = 0; i < n; i++) covariance[a * m + b] += samples[i * m + a] * samples[i * m + b];
    covariance[b * m + a] = covariance[a * m + b];
  }
}
