//! blocks = pick(3, 900, 60000)
//! grid = (blocks * 16,); group = (16,); args = [rand(i32, blocks*256, -4, 5), rand(i32, blocks*33, -20, 20), out(i32, blocks*256)]
// Sequence alignment, a diagonal of a tile at a time.
kernel void KERNEL(global const int* similarity, global const int* edges, global int* scores) {
  local int tile[17][17], gain[16][16];
  int t = get_local_id(0), block = get_group_id(0);
  for (int row = 0; row < 16; row++) gain[row][t] = similarity[block * 256 + row * 16 + t];
  if (t == 0) tile[0][0] = edges[block * 33];
  tile[0][t + 1] = edges[block * 33 + 1 + t];
  tile[t + 1][0] = edges[block * 33 + 17 + t];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int d = 0; d < 31; d++) {
    int x = t + 1, y = d - t + 1;
    if (y >= 1 && y <= 16) tile[y][x] = max(tile[y - 1][x - 1] + gain[y - 1][x - 1], max(tile[y][x - 1], tile[y - 1][x]) - 3);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int row = 0; row < 16; row++) scores[block * 256 + row * 16 + t] = tile[row + 1][t + 1];
}
