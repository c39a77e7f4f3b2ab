//! w = pick(32, 1016, 8192); h = pick(16, 760, 4096)
//! grid = (w, h); group = (8, 8); tol = 1e-3; args = [rand(f32, w*h), rand(f32, 64, -0.5, 0.5), out(f32, w*h), i32(w)]
// A block transform through local memory.
kernel void KERNEL(global const float* in, constant float* basis, global float* out, int w) {
  local float block[8][8], rows[8][8];
  int x = get_local_id(0), y = get_local_id(1), at = get_global_id(1) * w + get_global_id(0);
  block[y][x] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k < 8; k++) sum += basis[k * 8 + y] * block[k][x];
  rows[y][x] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = 0;
  for (int k = 0; k < 8; k++) sum += rows[y][k] * basis[k * 8 + x];
  out[at] = sum;
}
