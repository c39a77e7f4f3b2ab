// The source of variables_*.bin.
constant int kPrimes[] = {2, 3, 5, 7};
constant int* global row = kPrimes + 2;
global int totals[2] = {10, 20};
global int* global total = &totals[1];
global int zeros[100];

kernel void k(global int* out) {
  const int i = get_global_id(0);
  out[i] = *total + zeros[99] + row[i % 2] + 100 * get_local_size(0);
}

kernel void change(void) { *total += 1000, zeros[99] += 10000; }
