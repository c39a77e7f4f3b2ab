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

typedef struct {
  ulong high;
  ulong low;
} Uint128;

HELPER Uint128 Add(Uint128 x, Uint128 y) { return (Uint128){x.high + y.high + (x.low + y.low < x.low), x.low + y.low}; }
HELPER Uint128 NegateIf(bool negate, Uint128 x) { return negate ? (Uint128){~x.high + (x.low == 0), -x.low} : x; }

// Any bit that is shifted out sets the lowest bit, which is all that rounding needs to know of it.
HELPER ulong ShiftRightSticky(ulong x, int count) {
  return count > 63 ? x != 0 : x >> count | ((x & ((1ul << count) - 1)) != 0);
}

HELPER Uint128 ShiftRightSticky(Uint128 x, int count) {
  if (count >= 64) return (Uint128){0, ShiftRightSticky(x.high, count - 64) | (x.low != 0)};
  return (Uint128){x.high >> count, x.high << 1 << (63 - count) | ShiftRightSticky(x.low, count)};
}

// |x| = the result * 2^(exponent - 53).
HELPER ulong Mantissa(T x, int* exponent) { return (Bits(frexp(x, exponent)) & MANTISSA_MASK) + MANTISSA_MASK + 1; }

// Rounds value * 2^exponent to nearest even. The value is between 1 and 2^127.
HELPER T Round(Uint128 value, int exponent) {
  const int top = value.high != 0 ? 127 - clz(value.high) : 63 - clz(value.low);
  const int biased = top + exponent + BIAS;
  if (biased > 2 * BIAS) return T_MAX;
  // Keeps ten bits below the last place, which lies higher in a subnormal number.
  const int excess = top - 62 + max(1 - biased, 0);
  const ulong kept = excess < 0 ? value.low << -excess : ShiftRightSticky(value, excess).low;
  return FromBits(((U)max(biased - 1, 0) << MANTISSA_BITS) + ((kept + 0x1ff + (kept >> 10 & 1)) >> 10));
}

BUILTIN T fma(T x, T y, T z) {
  if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y)) return x * y + z;
  if (!isfinite(z)) return z;
  if (z == 0) return x * y;

  // Both terms start just below 2^126.
  int x_exponent, y_exponent, z_exponent;
  const ulong x_mantissa = Mantissa(x, &x_exponent) << 10, y_mantissa = Mantissa(y, &y_exponent) << 10;
  const Uint128 product = {mul_hi(x_mantissa, y_mantissa), x_mantissa * y_mantissa};
  const Uint128 addend = {Mantissa(z, &z_exponent) << 9, 0};
  const int product_exponent = x_exponent + y_exponent, exponent = max(product_exponent, z_exponent);

  const U product_sign = Bits(x) ^ Bits(y);
  const Uint128 sum = Add(ShiftRightSticky(product, exponent - product_exponent),
                          NegateIf((S)(product_sign ^ Bits(z)) < 0, ShiftRightSticky(addend, exponent - z_exponent)));
  if ((sum.high | sum.low) == 0) return 0;
  return WithSignFlippedBy(Round(NegateIf((S)sum.high < 0, sum), exponent - 126), product_sign ^ sum.high);
}

#endif
