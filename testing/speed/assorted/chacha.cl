//! n = pick(64, 30000, 4000000)
//! grid = (n,); args = [rand(u32, 12, 0, 1 << 30), rand(u32, 16*n, 0, 1 << 30), out(u32, 16*n)]
#define MIX(p, q, r, bits) p += q, r = rotate(r ^ p, (uint4)bits)
#define ROUND MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7)
kernel void KERNEL(constant uint4* key, global const uint16* in, global uint16* out) {
  uint4 a = key[0], b = key[1], c = key[2], d = (uint4)(get_global_id(0), 1, 2, 3);
  uint16 start = (uint16)(a, b, c, d);
  for (int i = 0; i < 10; i++) {
    ROUND, b = b.yzwx, c = c.zwxy, d = d.wxyz;
    ROUND, b = b.wxyz, c = c.zwxy, d = d.yzwx;
  }
  out[get_global_id(0)] = in[get_global_id(0)] ^ (start + (uint16)(a, b, c, d));
}
