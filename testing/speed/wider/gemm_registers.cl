//! n = pick(64, 512, 4096)
//! grid = (n // 4, n // 4); group = (8, 8); args = [rand(f32, n*n), rand(f32, n*n), out(f32, n*n), i32(n)]
// A matrix product with local tiles and a 4 by 4 block for each work-item.
kernel void KERNEL(global const float4* a, global const float4* b, global float4* c, int n) {
  local float4 ta[32][8], tb[32][8];
  int x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), top = get_group_id(1) * 32, w = n / 4;
  float4 sum[4] = {0};
  for (int t = 0; t < n; t += 32) {
    for (int r = y; r < 32; r += 8) {
      ta[r][x] = a[(top + r) * w + t / 4 + x];
      tb[r][x] = b[(t + r) * w + col];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++)
      for (int r = 0; r < 4; r++) {
        float4 v = ta[y * 4 + r][k];
        sum[r] += v.x * tb[4 * k][x] + v.y * tb[4 * k + 1][x] + v.z * tb[4 * k + 2][x] + v.w * tb[4 * k + 3][x];
      }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int r = 0; r < 4; r++) c[(top + y * 4 + r) * w + col] = sum[r];
}
