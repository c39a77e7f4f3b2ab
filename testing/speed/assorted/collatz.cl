//! n = pick(100, 30000, 4000000)
//! grid = (n,); args = [out(i32, n)]
kernel void KERNEL(global int* lengths) {
  int steps = 0;
  for (ulong x = get_global_id(0) + 1; x != 1; steps++) x = x % 2 ? 3 * x + 1 : x / 2;
  lengths[get_global_id(0)] = steps;
}
