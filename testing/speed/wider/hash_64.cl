//! n = pick(250, 250000, 16000000)
//! grid = (n,); group = (50,); args = [out(u32, n), u64(12345), i32(24)]
// Rounds of 64-bit multiplies and rotations.
kernel void KERNEL(global uint* digest, ulong seed, int rounds) {
  ulong a = seed + get_global_id(0), b = ~a;
  for (int i = 0; i < rounds; i++) {
    a = rotate(a + b * 0xC2B2AE3D27D4EB4FUL, 31UL) * 0x9E3779B185EBCA87UL;
    b ^= a >> 29;
  }
  digest[get_global_id(0)] = (a ^ b) >> 16;
}
