//! w = pick(30, 1283, 8003); h = pick(9, 721, 4001)
//! grid = (w, h); args = [rand(u8, w*h, 0, 256), out(u8, w*h), i32(w), i32(h), i32(2)]
kernel void KERNEL(global const uchar* in, global uchar* out, int w, int h, int radius) {
  int x = get_global_id(0), y = get_global_id(1);
  uchar least = 255;
  for (int j = y - radius; j <= y + radius; j++)
    for (int i = x - radius; i <= x + radius; i++)
      if (i >= 0 && i < w && j >= 0 && j < h) least = min(least, in[j * w + i]);
  out[y * w + x] = least;
}
