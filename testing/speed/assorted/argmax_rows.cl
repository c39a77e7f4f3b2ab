//! rows = pick(4, 300, 8192); width = 3001
//! grid = (rows * 64,); group = (64,); args = [rand(f32, rows*width), out(i32, rows), i32(width)]
kernel void KERNEL(global const float* in, global int* out, int width) {
  local float values[64];
  local int places[64];
  int me = get_local_id(0), place = -1;
  float best = -INFINITY;
  for (int i = me; i < width; i += 64) {
    float value = in[get_group_id(0) * width + i];
    if (value > best) best = value, place = i;
  }
  values[me] = best, places[me] = place;
  for (int step = 32; step > 0; step >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step && values[me + step] > values[me]) values[me] = values[me + step], places[me] = places[me + step];
  }
  if (me == 0) out[get_group_id(0)] = places[0];
}
