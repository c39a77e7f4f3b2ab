//! tokens = pick(4, 250, 8192); width = 1536
//! grid = (width // 2, tokens); tol = 2e-3; args = [rand(f32, tokens*width), out(f32, tokens*width), i32(width), i32(96)]
kernel void KERNEL(global const float* in, global float* out, int width, int head) {
  int pair = get_global_id(0) * 2, token = get_global_id(1), at = token * width + pair;
  float angle = token * pow(10000.0f, -(float)(pair % head) / head);
  float c = cos(angle), s = sin(angle);
  out[at] = in[at] * c - in[at + 1] * s;
  out[at + 1] = in[at] * s + in[at + 1] * c;
}
