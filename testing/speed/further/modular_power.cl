//! n = pick(50, 30011, 4000000)
//! grid = (n,); args = [rand(u32, n, 2, 1 << 30), out(u32, n), u32(998244353), u32(1234567)]
// Square and multiply, with 64-bit remainders.
kernel void KERNEL(global const uint* in, global uint* out, uint modulus, uint exponent) {
  ulong base = in[get_global_id(0)], result = 1;
  for (uint e = exponent + get_global_id(0) % 4; e; e >>= 1) {
    if (e & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  out[get_global_id(0)] = result;
}
