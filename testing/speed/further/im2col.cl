//! c = pick(2, 24, 256); h = pick(9, 55, 113); w = h; n = c * 9 * h * w
//! grid = (n,); args = [rand(f32, c*h*w), out(f32, n), i32(h), i32(w), i32(3), i32(1)]
// Unfolds patches for a convolution, one element to a work-item.
kernel void KERNEL(global const float* in, global float* out, int h, int w, int size, int pad) {
  int i = get_global_id(0);
  int x = i % w, y = i / w % h, tap = i / (w * h) % (size * size), channel = i / (w * h * size * size);
  int sx = x + tap % size - pad, sy = y + tap / size - pad;
  out[i] = sx >= 0 && sx < w && sy >= 0 && sy < h ? in[(channel * h + sy) * w + sx] : 0;
}
