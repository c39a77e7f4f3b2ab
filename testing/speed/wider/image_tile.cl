//! n = pick(30, 750, 6000); tol = 1e-2
//! grid = (n, n); group = (10, 5); args = [rgba8(200, 120), out(f32, 4*n*n), i32(n)]
// A repeating texture, with normalised coordinates and linear filtering.
constant sampler_t kRepeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
kernel void KERNEL(read_only image2d_t src, global float4* dst, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  dst[y * n + x] = read_imagef(src, kRepeat, (float2)(x, y) * (2.5f / n));
}
