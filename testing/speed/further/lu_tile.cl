//! tiles = pick(2, 500, 40000)
//! grid = (tiles * 16,); group = (16,); tol = 1e-3; args = [data((rng.random((tiles, 16, 16)) + 16 * np.eye(16)).astype(f32)), out(f32, tiles*256)]
// Factorises a tile in local memory.
kernel void KERNEL(global const float* in, global float* out) {
  local float m[16 * 16];
  int t = get_local_id(0), base = get_group_id(0) * 256;
  for (int i = 0; i < 16; i++) m[i * 16 + t] = in[base + i * 16 + t];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 15; i++) {
    if (t > i) {
      for (int j = 0; j < i; j++) m[t * 16 + i] -= m[t * 16 + j] * m[j * 16 + i];
      m[t * 16 + i] /= m[i * 16 + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t > i)
      for (int j = 0; j <= i; j++) m[(i + 1) * 16 + t] -= m[(i + 1) * 16 + j] * m[j * 16 + t];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 16; i++) out[base + i * 16 + t] = m[i * 16 + t];
}
