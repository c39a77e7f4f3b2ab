//! n = pick(100, 200003, 20000000)
//! grid = (n,); tol = 1e-9; args = [rand(f64, n, 0.1, 5), rand(f64, n, 0.1, 3), out(f64, n)]
// Double-precision math functions.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void KERNEL(global const double* a, global const double* b, global double* out) {
  size_t i = get_global_id(0);
  out[i] = pow(a[i], 2.7) / (exp(a[i] / b[i]) - 1) + log(a[i]) * sin(b[i]) + atan2(a[i], b[i]) + 5;
}
