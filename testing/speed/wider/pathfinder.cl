//! cols = pick(472, 236 * 500, 236 * 20000); rows = 10
//! grid = (cols // 236 * 256,); group = (256,); args = [rand(i32, cols * rows, 0, 10), out(i32, cols), i32(cols), i32(rows)]
// Dynamic programming down a grid, several rows at a time.
kernel void KERNEL(global const int* wall, global int* best, int cols, int rows) {
  local int cost[256];
  int t = get_local_id(0), x = get_group_id(0) * (256 - 2 * rows) - rows + t, result = 0;
  cost[t] = 0;
  for (int r = 0; r < rows; r++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    bool live = t > r && t < 255 - r && x >= 0 && x < cols;
    if (live) result = min(cost[t], min(cost[x == 0 ? t : t - 1], cost[x == cols - 1 ? t : t + 1])) + wall[r * cols + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (live) cost[t] = result;
  }
  if (t >= rows && t < 256 - rows) best[x] = result;
}
