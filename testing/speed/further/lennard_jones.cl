//! n = pick(100, 12290, 400000); near = 48
//! grid = (n,); tol = 1e-6; args = [data((np.arange(n * 4) % 997 * 0.37 + rng.random(n * 4) * 0.1).astype(f64)), data(((np.tile(np.arange(n), near) + rng.integers(1, 60, n * near)) % n).astype(i32)), out(f64, n*4), i32(n), i32(near)]
// Forces from a list of neighbours, in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void KERNEL(global const double4* position, global const int* neighbours, global double4* force, int n, int near) {
  int i = get_global_id(0);
  double4 here = position[i], sum = 0;
  for (int j = 0; j < near; j++) {
    double4 d = here - position[neighbours[j * n + i]];
    double r2 = d.x * d.x + d.y * d.y + d.z * d.z;
    if (r2 < 4000) {
      double inverse = 1 / r2, sixth = inverse * inverse * inverse;
      sum.xyz += d.xyz * (inverse * sixth * (1.5 * sixth - 2));
    }
  }
  force[i] = sum;
}
