//! n = pick(100, 500001, 16000001)
//! grid = (n,); tol = 1e-3; args = [rand(u8, 4*n, 0, 256), out(f32, 4*n)]
kernel void KERNEL(global const uchar4* pixels, global float4* out) {
  float4 p = convert_float4(pixels[get_global_id(0)]) / 255;
  float high = fmax(p.x, fmax(p.y, p.z)), range = high - fmin(p.x, fmin(p.y, p.z)), hue = 0;
  if (range > 0) {
    if (high == p.x) hue = (p.y - p.z) / range;
    else if (high == p.y) hue = 2 + (p.z - p.x) / range;
    else hue = 4 + (p.x - p.y) / range;
    if (hue < 0) hue += 6;
  }
  out[get_global_id(0)] = (float4)(hue / 6, high > 0 ? range / high : 0, high, p.w);
}
