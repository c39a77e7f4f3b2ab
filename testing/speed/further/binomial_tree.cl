//! count = pick(2, 96, 20000); steps = pick(30, 254, 254)
//! grid = (count * (steps + 1),); group = (steps + 1,); tol = 1e-3; args = [rand(f32, count*4), out(f32, count*4), local((steps + 1) * 16), local(steps * 16), i32(steps)]
// Prices four options at a time, backwards through a tree.
kernel void KERNEL(global const float4* random, global float4* out, local float4* a, local float4* b, int steps) {
  int t = get_local_id(0);
  float4 r = random[get_group_id(0)], spot = 5 + 25 * r, move = 0.3f * sqrt((0.25f + 9 * r) / steps);
  float4 up = (1.0002f - exp(-move)) / (exp(move) - exp(-move));
  a[t] = fmax(spot * exp(move * (2.0f * t - steps)) - 12, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = steps; j > 0; j -= 2) {
    if (t < j) b[t] = up * a[t + 1] + (1 - up) * a[t];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < j - 1) a[t] = up * b[t + 1] + (1 - up) * b[t];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) out[get_group_id(0)] = a[0];
}
