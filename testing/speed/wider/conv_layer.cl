//! c = pick(4, 32, 128); k = pick(4, 32, 128); s = pick(7, 28, 112)
//! grid = (k * s * s,); args = [rand(f32, c*s*s, -1, 1), rand(f32, k*c*9, -1, 1), out(f32, k*s*s), i32(c), i32(s)]
// A padded 3 by 3 convolution, indexed by division and remainder.
kernel void KERNEL(global const float* in, global const float* weights, global float* out, int channels, int side) {
  int i = get_global_id(0), x = i % side, y = i / side % side, filter = i / (side * side);
  float sum = 0;
  for (int c = 0; c < channels; c++)
    for (int dy = 0; dy < 3; dy++)
      for (int dx = 0; dx < 3; dx++) {
        int sx = x + dx - 1, sy = y + dy - 1;
        if (sx >= 0 && sx < side && sy >= 0 && sy < side)
          sum += in[(c * side + sy) * side + sx] * weights[(filter * channels + c) * 9 + dy * 3 + dx];
      }
  out[i] = fmax(sum, 0.0f);
}
