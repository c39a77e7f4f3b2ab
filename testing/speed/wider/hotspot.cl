//! n = pick(42, 1022, 6006); blocks = -(-n // 14)
//! grid = (blocks * 16, blocks * 16); group = (16, 16); args = [rand(f32, n*n), rand(f32, n*n, 300, 340), out(f32, n*n), i32(n)]
// A heat stencil on tiles with a halo.
kernel void KERNEL(global const float* power, global const float* heat, global float* next, int n) {
  local float tile[16][16];
  int lx = get_local_id(0), ly = get_local_id(1);
  int x = get_group_id(0) * 14 + lx - 1, y = get_group_id(1) * 14 + ly - 1;
  bool inside = x >= 0 && x < n && y >= 0 && y < n;
  tile[ly][lx] = inside ? heat[y * n + x] : 320.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (inside && lx > 0 && lx < 15 && ly > 0 && ly < 15) {
    float here = tile[ly][lx];
    float flow = (tile[ly - 1][lx] + tile[ly + 1][lx] - 2 * here) * 0.1f + (tile[ly][lx - 1] + tile[ly][lx + 1] - 2 * here) * 0.2f;
    next[y * n + x] = here + 0.3f * (power[y * n + x] + flow + (80 - here) * 0.01f);
  }
}
