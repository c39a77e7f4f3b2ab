typedef struct {
  char unused;
  int factors[2];
} Factors;

// Reverses each group, through local and private memory.
kernel void scale(global const int* in, short unused, Factors factors, local int* shared, global int* out) {
  int own[8];
  for (int i = 0; i < 8; ++i) own[(i + in[0]) % 8] = i;
  shared[get_local_id(0)] = in[get_global_id(0)] * factors.factors[1] + own[get_local_id(0) % 8];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)] + 12345 * get_num_groups(0);
}
