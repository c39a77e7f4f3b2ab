//! items = pick(12, 250, 65000); chunk = pick(50, 6001, 2001)
//! grid = (items,); group = (1,); args = [rand(i32, items*chunk, -1000, 1000), out(i32, items*2), i32(chunk)]
// Written for a CPU: each work-item walks a long run of its own.
kernel void KERNEL(global const int* in, global int2* out, int chunk) {
  global const int* run = in + get_global_id(0) * chunk;
  int sum = 0, top = INT_MIN;
  for (int i = 0; i < chunk; i++) sum += run[i], top = max(top, run[i]);
  out[get_global_id(0)] = (int2)(sum, top);
}
