//! w = pick(64, 2000, 16000); h = pick(10, 1001, 8000)
//! grid = (w // 16, h); args = [rand(u8, (w+2)*(h+2), 0, 2), out(u8, w*h), i32(w)]
// The game of life on vectors of sixteen bytes.
kernel void KERNEL(global const uchar* in, global uchar* out, int w) {
  int x = get_global_id(0) * 16, y = get_global_id(1);
  uchar16 count = 0;
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < 3; i++) count += vload16(0, in + (y + j) * (w + 2) + x + i);
  uchar16 alive = vload16(0, in + (y + 1) * (w + 2) + x + 1);
  vstore16(as_uchar16((count == (uchar)3) | ((count == (uchar)4) & (alive != (uchar)0))) & (uchar)1, 0, out + y * w + x);
}
