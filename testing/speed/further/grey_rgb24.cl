//! w = pick(33, 1922, 7682); h = pick(9, 1082, 4322)
//! grid = (-(-w // 6) * 6, -(-h // 3) * 3); group = (6, 3); args = [rand(u8, w*h*3, 0, 256), rand(u8, 256, 0, 256), out(u8, w*h), i32(w), i32(h)]
// Packed pixels to grey, through a table.
kernel void KERNEL(global const uchar* rgb, global const uchar* curve, global uchar* grey, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= w || y >= h) return;
  int at = mad24(y, w, x);
  grey[at] = curve[(77 * rgb[3 * at] + 150 * rgb[3 * at + 1] + 29 * rgb[3 * at + 2] + 128) >> 8];
}
