//! n = pick(100, 60000, 4000000)
//! grid = (n,); args = [rand(u8, 40*n, 0, 256), rand(i32, n, 3, 40), out(u32, n)]
// FNV-1a over strings of different lengths.
kernel void KERNEL(global const uchar* text, global const int* lengths, global uint* hashes) {
  int i = get_global_id(0);
  uint hash = 2166136261u;
  for (global const uchar *p = text + 40 * i, *end = p + lengths[i]; p < end; p++) hash = (hash ^ *p) * 16777619;
  hashes[i] = hash;
}
