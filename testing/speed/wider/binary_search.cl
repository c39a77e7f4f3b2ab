//! n = pick(1000, 100000, 10000000); m = pick(500, 200001, 16000001)
//! grid = (m,); args = [data(np.sort(rng.integers(0, 1 << 30, n)).astype(i32)), rand(i32, m, 0, 1 << 30), out(i32, m), i32(n)]
// Searching a sorted array.
kernel void KERNEL(global const int* sorted, global const int* keys, global int* places, int n) {
  int key = keys[get_global_id(0)], low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < key) low = middle + 1; else high = middle;
  }
  places[get_global_id(0)] = low;
}
