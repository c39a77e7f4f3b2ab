//! n = pick(70, 40010, 4000000)
//! grid = (n,); args = [rand(u8, n*16, 0, 256), data(rng.permutation(256).astype(u8)), rand(u8, 176, 0, 256), out(u8, n*16)]
// Substitution and mixing on a private array of bytes.
uchar twice(uchar b) { return (b << 1) ^ (b & 0x80 ? 0x1b : 0); }
kernel void KERNEL(global const uchar* in, constant uchar* sbox, constant uchar* keys, global uchar* out) {
  size_t at = get_global_id(0) * 16;
  uchar state[16], moved[16];
  for (int i = 0; i < 16; i++) state[i] = in[at + i] ^ keys[i];
  for (int round = 1; round <= 10; round++) {
    for (int i = 0; i < 16; i++) moved[i] = sbox[state[(i + 4 * (i % 4)) % 16]];
    for (int i = 0; i < 16; i++) {
      int column = i & 12;
      uchar all = moved[column] ^ moved[column + 1] ^ moved[column + 2] ^ moved[column + 3];
      state[i] = moved[i] ^ all ^ twice(moved[i] ^ moved[column + (i + 1) % 4]) ^ keys[round * 16 + i];
    }
  }
  for (int i = 0; i < 16; i++) out[at + i] = state[i];
}
