//! w = pick(40, 1000, 6000); h = pick(20, 600, 4000)
//! grid = (w, h); group = (8, 4); args = [rand(u8, 4*w*h, 0, 256), out(u8, 4*w*h), i32(w), i32(h)]
// A 3 by 3 median of each channel.
kernel void KERNEL(global const uchar4* src, global uchar4* dst, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  uchar4 v[9];
  for (int i = 0; i < 9; i++) v[i] = src[clamp(y + i / 3 - 1, 0, h - 1) * w + clamp(x + i % 3 - 1, 0, w - 1)];
  for (int i = 0; i < 5; i++)
    for (int j = i + 1; j < 9; j++) {
      uchar4 low = min(v[i], v[j]);
      v[j] = max(v[i], v[j]);
      v[i] = low;
    }
  dst[y * w + x] = v[4];
}
