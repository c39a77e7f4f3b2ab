//! n = pick(100, 20000, 2000000)
//! grid = (n,); args = [rand(i32, 3*64, 0, 8), rand(u32, n, 0, 1000), out(u32, n)]
// Every work-item interprets the same program.
kernel void KERNEL(constant int* code, global const uint* in, global uint* out) {
  uint r[8];
  for (int i = 0; i < 8; i++) r[i] = in[get_global_id(0)] * (i + 1) + i;
  for (int pc = 0; pc < 3 * 64; pc += 3) {
    uint a = r[code[pc + 1]], b = r[code[pc + 2]];
    switch (code[pc]) {
      case 0: a += b; break;
      case 1: a -= b + 1; break;
      case 2: a *= b | 1; break;
      case 3: a ^= b >> 3; break;
      case 4: a = rotate(a, b); break;
      case 5: a = a > b ? a - b : b; break;
      default: a = a * 5 + popcount(b);
    }
    r[code[pc + 1]] = a;
  }
  out[get_global_id(0)] = r[0] ^ r[3] ^ r[7];
}
