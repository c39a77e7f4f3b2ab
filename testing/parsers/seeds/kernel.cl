typedef struct {
  float4 scale;
  short steps;
} Settings;

constant int table[] = {3, 1, 4, 1};

kernel void seed(global float4* data, global int* counter, local int* shared, Settings settings) {
  const size_t i = get_local_id(0);
  shared[i] = table[i % 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 0; step < settings.steps; ++step) {
    if (data[i].x > shared[step]) atomic_inc(counter);
    data[i] = fma(data[i].wzyx, settings.scale, convert_float(clz(step)));
  }
}
