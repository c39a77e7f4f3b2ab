//! c = pick(8, 72, 512); h = pick(7, 57, 224); w = h
//! grid = (c // 4, w, h); tol = 5e-3; args = [rand(f16, h*w*c), rand(f16, 9*c), out(f16, h*w*c), i32(h), i32(w), i32(c // 4)]
// A depthwise convolution with channels last.
kernel void KERNEL(global const half* in, global const half* weights, global half* out, int h, int w, int quads) {
  int q = get_global_id(0), x = get_global_id(1), y = get_global_id(2);
  float4 sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) {
      if (y + dy < 0 || y + dy >= h || x + dx < 0 || x + dx >= w) continue;
      sum += vload_half4(((y + dy) * w + x + dx) * quads + q, in) * vload_half4(((dy + 1) * 3 + dx + 1) * quads + q, weights);
    }
  vstore_half4(clamp(sum, 0.0f, 6.0f), (y * w + x) * quads + q, out);
}
