//! n = pick(1024, 1 << 19, 1 << 25); tol = 1e-3
//! grid = (n // 2,); group = (128,); args = [rand(f32, 2*n, -1, 1), out(f32, 2*n), i32(64)]
// One radix-2 pass of a Stockham transform.
kernel void KERNEL(global const float2* in, global float2* out, int span) {
  int i = get_global_id(0), k = i & (span - 1), j = (i << 1) - k;
  float2 a = in[i], b = in[i + get_global_size(0)];
  float c, s = sincos(-M_PI_F * k / span, &c);
  b = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
  out[j] = a + b;
  out[j + span] = a - b;
}
