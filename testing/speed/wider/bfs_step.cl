//! n = pick(500, 200003, 8000003); starts = np.concatenate([[0], np.cumsum(rng.integers(1, 12, n))]).astype(i32)
//! grid = (-(-n // 256) * 256,); group = (256,)
//! args = [data(starts), rand(i32, int(starts[-1]), 0, n), rand(u8, n, 0, 4), out(u8, n), i32(n)]
// One level of a breadth-first search.
kernel void KERNEL(global const int* start, global const int* edge, global const uchar* state, global uchar* reached, int n) {
  int node = get_global_id(0);
  if (node >= n || state[node] != 1) return;
  for (int e = start[node]; e < start[node + 1]; e++) {
    int other = edge[e];
    if (state[other] == 0) reached[other] = 1;
  }
}
