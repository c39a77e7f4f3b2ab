//! n = pick(100, 200000, 16000000)
//! grid = (n,); args = [rand(u8, 16*n, 0, 256), rand(u8, 16*n, 0, 256), out(u8, 16*n)]
kernel void KERNEL(global const uchar16* a, global const uchar16* b, global uchar16* out) {
  size_t i = get_global_id(0);
  uchar16 difference = abs_diff(a[i], b[i]);
  out[i] = select(rhadd(a[i], b[i]), add_sat(a[i], difference), difference > (uchar16)40);
}
