//! n = pick(63, 8190, 1048572); tol = 1e-6
//! grid = (n,); group = (3,); args = [out(f64, n), i32(32)]
// Random walks in double precision, in tiny groups.
kernel void KERNEL(global double* price, int steps) {
  uint state = get_group_id(0) * 7919 + get_local_id(0) * 104729 + 1;
  double value = 100;
  for (int i = 0; i < steps; i++) {
    double u = ((state = state * 1664525 + 1013904223) + 0.5) / 4294967296.0;
    double v = ((state = state * 1664525 + 1013904223) + 0.5) / 4294967296.0;
    value *= exp(0.001 + 0.02 * sqrt(-2 * log(u)) * cos(6.283185307179586 * v));
  }
  price[get_global_id(0)] = value;
}
