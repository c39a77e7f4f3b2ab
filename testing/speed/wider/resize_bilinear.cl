//! w = pick(30, 700, 4000); ow = pick(50, 1100, 6100); tol = 1e-3
//! grid = (ow, ow); args = [rand(f32, w*w), out(f32, ow*ow), i32(w), i32(ow), f32((w - 1) / ow)]
// Enlarging a picture.
kernel void KERNEL(global const float* src, global float* dst, int w, int out_w, float scale) {
  int x = get_global_id(0), y = get_global_id(1);
  float fx = x * scale, fy = y * scale;
  int x0 = (int)fx, y0 = (int)fy, x1 = min(x0 + 1, w - 1), y1 = min(y0 + 1, w - 1);
  float top = mix(src[y0 * w + x0], src[y0 * w + x1], fx - x0), bottom = mix(src[y1 * w + x0], src[y1 * w + x1], fx - x0);
  dst[y * out_w + x] = mix(top, bottom, fy - y0);
}
