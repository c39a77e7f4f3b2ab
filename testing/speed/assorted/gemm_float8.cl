//! n = pick(32, 384, 4096)
//! grid = (n // 8, n // 4); tol = 1e-3; args = [rand(f32, n*n), rand(f32, n*n), out(f32, n*n), i32(n)]
// Each work-item makes four rows of eight.
kernel void KERNEL(global const float* a, global const float* b, global float* c, int n) {
  int column = get_global_id(0) * 8, row = get_global_id(1) * 4;
  float8 sums[4] = {0, 0, 0, 0};
  for (int k = 0; k < n; k++) {
    float8 right = vload8(0, b + k * n + column);
    for (int r = 0; r < 4; r++) sums[r] = mad((float8)a[(row + r) * n + k], right, sums[r]);
  }
  for (int r = 0; r < 4; r++) vstore8(sums[r], 0, c + (row + r) * n + column);
}
