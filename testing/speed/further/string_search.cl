//! n = pick(1000, 3000017, 200000000)
//! grid = (n - 5,); args = [rand(u8, n, 97, 101), data(np.frombuffer(b"abcdab", u8)), out(u8, n), out(i32, 1), i32(6)]
// Marks where a pattern occurs.
kernel void KERNEL(global const uchar* text, global const uchar* pattern, global uchar* found, global int* last, int length) {
  int at = get_global_id(0), k = 0;
  while (k < length && text[at + k] == pattern[k]) k++;
  found[at] = k == length;
  if (k == length) atomic_max(last, at);
}
