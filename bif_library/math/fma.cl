// Fused multiply-add, for targets that have no such instruction.
#include "bif_library/math/floating.h"

#pragma OPENCL FP_CONTRACT OFF

#define TWO_SUM_ERROR(x, y, sum) (((x) - ((sum) - ((sum) - (x)))) + ((y) - ((sum) - (x))))

#if BITS < 64

#if BITS == 16
typedef float Wider;
#define AS_INTEGER as_int
#else
typedef double Wider;
#define AS_INTEGER as_long
#endif

// The product is exact in the wider type. Rounding the sum to odd keeps the second rounding from going wrong.
BUILTIN T fma(T x, T y, T z) {
  const Wider product = (Wider)x * (Wider)y, sum = product + (Wider)z;
  const Wider error = TWO_SUM_ERROR(product, (Wider)z, sum);
  const Wider odd = __builtin_astype((AS_INTEGER(sum) - ((error < 0) != (sum < 0))) | 1, Wider);
  return fabs(error) > 0 ? odd : sum;
}

#if BITS == 32
BUILTIN T __near_fma(T x, T y, T z) { return (Wider)x * (Wider)y + (Wider)z; }
#endif

#else

// The leading 26 bits, rounded so that the rest fits 26 bits too.
HELPER T HighHalf(T x) { return FromBits((Bits(x) + (1 << 26)) & -(1 << 27)); }

// Dekker's product and Knuth's sum.
BUILTIN T __near_fma(T x, T y, T z) {
  const T x_high = HighHalf(x), x_low = x - x_high, y_high = HighHalf(y), y_low = y - y_high;
  const T product = x * y, sum = product + z;
  const T product_error = x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low;
  const T error = product_error + TWO_SUM_ERROR(product, z, sum);
  return error != 0 && fabs(error) < T_MAX ? sum + error : sum;
}

BUILTIN ulong __soft_fma(ulong x, ulong y, ulong z);

BUILTIN T fma(T x, T y, T z) { return FromBits(__soft_fma(Bits(x), Bits(y), Bits(z))); }
#endif
