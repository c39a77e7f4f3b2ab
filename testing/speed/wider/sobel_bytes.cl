//! w = pick(50, 1918, 7678); h = pick(20, 1078, 4318); tol = 1
//! grid = (w, h); args = [rand(u8, w*h, 0, 256), out(u8, w*h), i32(w), i32(h)]
// An edge filter on an 8-bit picture.
kernel void KERNEL(global const uchar* src, global uchar* dst, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
  global const uchar* p = src + y * w + x;
  int gx = p[-w + 1] + 2 * p[1] + p[w + 1] - p[-w - 1] - 2 * p[-1] - p[w - 1];
  int gy = p[w - 1] + 2 * p[w] + p[w + 1] - p[-w - 1] - 2 * p[-w] - p[-w + 1];
  dst[y * w + x] = convert_uchar_sat(sqrt((float)(gx * gx + gy * gy)));
}
