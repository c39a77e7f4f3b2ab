//! n = pick(100, 200003, 16000003)
//! grid = (n,); args = [rand(np.int16, n + 33, -3000, 3000), rand(np.int16, 33, -999, 999), out(np.int16, n), i32(33)]
kernel void KERNEL(global const short* in, constant short* taps, global short* out, int count) {
  int i = get_global_id(0), sum = 0;
  for (int k = 0; k < count; k++) sum += in[i + k] * taps[k];
  out[i] = convert_short_sat(sum >> 10);
}
