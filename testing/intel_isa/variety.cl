// Kernels that draw many kinds of instruction out of Intel's compiler. They are compiled, never run.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void integers(global long* wide, global int* narrow, global char* bytes) {
  size_t i = get_global_id(0);
  wide[i] = wide[i] * wide[i + 1] + (wide[i + 2] >> narrow[i]);
  narrow[i] = narrow[i] / narrow[i + 1] + mul_hi(narrow[i + 2], narrow[i + 3]) + rotate(narrow[i + 4], narrow[i + 5]);
  bytes[i] = bytes[i] * bytes[i + 1] + popcount(narrow[i + 6]) + clz(narrow[i + 7]);
}

kernel void floats(global half* halves, global float* singles, global uchar* bytes) {
  size_t i = get_global_id(0);
  halves[i] = halves[i] * halves[i + 1] + sqrt(halves[i + 2]);
  singles[i] = singles[i] / singles[i + 1] + halves[i + 3] + exp(floor(singles[i + 2]));
  bytes[i] = convert_uchar_sat_rte(singles[i + 3]);
}

kernel void flow_and_groups(global int* data, local int* shared, int count) {
  int id = get_local_id(0);
  int table[40];
  for (int k = 0; k < 40; ++k) table[k] = data[k];
  for (int k = id; k < count; k += 3) {
    if (data[k] < 0) break;
    if (data[k] & 1) continue;
    atomic_add(shared + k, table[k % 40]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = intel_sub_group_shuffle(shared[id], data[id]) + sub_group_any(shared[id] > 3);
}

kernel void images(read_only image2d_t from, write_only image2d_t to, sampler_t sampler) {
  int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, place, read_imagef(from, sampler, convert_float2(place)));
}

#ifdef cl_khr_fp64
kernel void doubles(global double* data, double a, double b) {
  size_t i = get_global_id(0);
  data[i] = data[i] / data[i + 1] + sqrt(data[i + 2]) + fma(a, b, a);
}
#endif
