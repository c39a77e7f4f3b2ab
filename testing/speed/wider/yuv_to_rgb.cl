//! w = pick(48, 1920, 7680); h = pick(20, 1080, 4320); tol = 1
//! grid = (w, h); args = [rand(u8, w*h*3//2, 0, 256), out(u8, 3*w*h), i32(w), i32(h)]
// Subsampled planes to packed three-byte pixels.
kernel void KERNEL(global const uchar* yuv, global uchar* rgb, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1), chroma = w * h + y / 2 * w + (x & ~1);
  float l = 1.164f * (yuv[y * w + x] - 16), u = yuv[chroma] - 128, v = yuv[chroma + 1] - 128;
  vstore3(convert_uchar3_sat((float3)(l + 1.596f * v, l - 0.813f * v - 0.391f * u, l + 2.018f * u)), y * w + x, rgb);
}
