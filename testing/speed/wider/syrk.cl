//! n = pick(30, 330, 2010); up = lambda v, m: -(-v // m) * m
//! grid = (up(n, 32), up(n, 8)); group = (32, 8); args = [rand(f32, n*n), out(f32, n*n), f32(1.5), i32(n)]
// A matrix times its own transpose, summed in memory.
kernel void KERNEL(global const float* a, global float* c, float alpha, int n) {
  int j = get_global_id(0), i = get_global_id(1);
  if (i < n && j < n) {
    c[i * n + j] = 0;
    for (int k = 0; k < n; k++) c[i * n + j] += alpha * a[i * n + k] * a[j * n + k];
  }
}
