//! n = pick(100, 30000, 2000000); words = 16
//! grid = (n,); args = [rand(u32, n * words, 0, 1 << 32), rand(u32, 256, 0, 1 << 32), out(u32, n), i32(words)]
// A table-driven checksum of one record for each work-item.
kernel void KERNEL(global const uint* records, constant uint* table, global uint* sums, int words) {
  uint crc = ~0u;
  for (int i = 0; i < words; i++) {
    crc ^= records[get_global_id(0) * words + i];
    for (int byte = 0; byte < 4; byte++) crc = table[crc & 255] ^ (crc >> 8);
  }
  sums[get_global_id(0)] = ~crc;
}
