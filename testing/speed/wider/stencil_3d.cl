//! n = pick(14, 126, 510)
//! grid = (n - 2, n - 2, n - 2); args = [rand(f64, n**3), out(f64, n**3), i32(n)]
// A seven-point stencil in double precision.
#define AT(x, y, z) ((x) + n * ((y) + n * (z)))
kernel void KERNEL(global const double* u, global double* next, int n) {
  int x = get_global_id(0) + 1, y = get_global_id(1) + 1, z = get_global_id(2) + 1;
  next[AT(x, y, z)] = 0.1 * (u[AT(x - 1, y, z)] + u[AT(x + 1, y, z)] + u[AT(x, y - 1, z)] + u[AT(x, y + 1, z)] +
                             u[AT(x, y, z - 1)] + u[AT(x, y, z + 1)]) + 0.4 * u[AT(x, y, z)];
}
