//! n = pick(1000, 1000000, 64000000); tol = 2e-3
//! grid = (n // 4,); args = [rand(f16, n, -4, 4), out(f16, n)]
// An activation on half-precision data.
kernel void KERNEL(global const half* in, global half* out) {
  float4 x = vload_half4(get_global_id(0), in);
  vstore_half4(0.5f * x * (1 + erf(x * 0.70710678f)), get_global_id(0), out);
}
