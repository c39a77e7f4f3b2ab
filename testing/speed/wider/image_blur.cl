//! w = pick(30, 1000, 6000); h = pick(20, 600, 4000); tol = 1e-3
//! grid = (w, h); args = [rgba8(w, h), out(f32, w*h), i32(w), i32(1)]
// The mean brightness round each texel, with nearest sampling.
constant sampler_t kNearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void KERNEL(read_only image2d_t src, global float* dst, int w, int radius) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx++) sum += read_imagef(src, kNearest, at + (int2)(dx, dy));
  dst[at.y * w + at.x] = dot(sum.xyz, (float3)(0.3f, 0.59f, 0.11f)) / ((2 * radius + 1) * (2 * radius + 1));
}
