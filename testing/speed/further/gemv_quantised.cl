//! rows = pick(6, 1030, 11008); cols = pick(256, 2048, 4096)
//! grid = (rows * 32,); group = (32,); tol = 1e-3; args = [rand(u8, rows*cols // 2, 0, 256), rand(f16, rows*cols // 32), rand(f32, cols), out(f32, rows), i32(cols)]
// Four-bit weights times a vector, a group to each row.
kernel void KERNEL(global const uchar* packed, global const half* scales, global const float* x, global float* y, int cols) {
  local float partial[32];
  int row = get_group_id(0), t = get_local_id(0);
  float sum = 0;
  for (int col = 2 * t; col < cols; col += 64) {
    int at = row * cols + col;
    uchar pair = packed[at / 2];
    sum += vload_half(at / 32, scales) * ((pair & 15) * x[col] + (pair >> 4) * x[col + 1]);
  }
  partial[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = 16; s > 0; s >>= 1) {
    if (t < s) partial[t] += partial[t + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) y[row] = partial[0];
}
