//! rows = pick(4, 1500, 60000); n = 770; tol = 1e-3
//! grid = (rows * 32,); group = (32,); args = [rand(f32, rows*n, -2, 2), rand(f32, n), out(f32, rows*n), i32(n), local(256)]
// Normalising rows, with a reduction of pairs in local memory.
kernel void KERNEL(global const float* in, global const float* gain, global float* out, int n, local float2* part) {
  int id = get_local_id(0), size = get_local_size(0), base = get_group_id(0) * n;
  float2 sums = 0;
  for (int i = id; i < n; i += size) sums += (float2)(in[base + i], in[base + i] * in[base + i]);
  part[id] = sums;
  for (int step = size / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < step) part[id] += part[id + step];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float mean = part[0].x / n, scale = rsqrt(part[0].y / n - mean * mean + 1e-5f);
  for (int i = id; i < n; i += size) out[base + i] = (in[base + i] - mean) * scale * gain[i];
}
