// Sums, products, quotients and roots.
#include "bif_library/soft_double/soft_double.h"

BUILTIN ulong __soft_add(ulong x, ulong y) {
  const bool swaps = (x & ~SIGN) < (y & ~SIGN);
  const ulong larger = swaps ? y : x;
  const Unpacked a = Unpack(larger), b = Unpack(swaps ? x : y);
  // One place down, to make room for a carry.
  const ulong aligned = ShiftRightSticky(b.mantissa, a.exponent - b.exponent + 1);
  const ulong sum = (a.mantissa >> 1) + ((long)(x ^ y) < 0 ? -aligned : aligned);
  const int shift = min((int)clz(sum) - 1, a.exponent);
  const ulong result = sum == 0 ? x & y & SIGN : Pack(larger, (Unpacked){sum << shift, a.exponent + 1 - shift});
  // Only opposite infinities cancel.
  const ulong special = NanIf(sum == 0 || Rank(larger) > RANK_OF_INFINITY, larger);
  return a.exponent == SPECIAL_EXPONENT ? special : result;
}

typedef struct {
  ulong high;
  ulong low;
} Uint128;

// Of numbers below 2^63, whose cross products add up without a carry.
HELPER Uint128 Product(ulong x, ulong y) {
  const ulong lows = (ulong)(uint)x * (uint)y;
  const ulong middle = (ulong)High(x) * (uint)y + (ulong)(uint)x * High(y) + High(lows);
  return (Uint128){(ulong)High(x) * High(y) + High(middle), upsample((uint)middle, (uint)lows)};
}

HELPER bool IsProductNan(ulong x, ulong y) {
  return max(Rank(x), Rank(y)) + (min(Rank(x), Rank(y)) == 0) > RANK_OF_INFINITY;
}

BUILTIN ulong __soft_multiply(ulong x, ulong y) {
  const Unpacked a = Normalise(x), b = Normalise(y);
  const Uint128 product = Product(a.mantissa, b.mantissa);
  const int carry = High(product.high) >> 29 & 1;
  const Unpacked result = {(carry ? product.high << 1 : product.high << 2) | (product.low != 0),
                           a.exponent + b.exponent - EXPONENT_BIAS + carry};
  return NanIf(IsProductNan(x, y), PackNormalised(x ^ y, result));
}

HELPER Uint128 Add(Uint128 x, Uint128 y) { return (Uint128){x.high + y.high + (x.low + y.low < x.low), x.low + y.low}; }
HELPER Uint128 NegateIf(bool negate, Uint128 x) { return negate ? (Uint128){~x.high + (x.low == 0), -x.low} : x; }

HELPER Uint128 ShiftRightSticky(Uint128 x, int count) {
  count = min(count, 127);
  x = count < 64 ? x : (Uint128){0, x.high | (x.low != 0)};
  return (Uint128){x.high >> count, x.high << 1 << ~count | x.low >> count | (x.low << 1 << ~count != 0)};
}

// Of a number below 2^127 whose bit 126 would have this exponent.
HELPER Unpacked Normalise(Uint128 x, int exponent) {
  const bool is_short = x.high == 0;
  x = is_short ? (Uint128){x.low >> 1, x.low << 63} : x;
  const int shift = (int)clz(x.high) - 1;
  return (Unpacked){x.high << shift | x.low >> 1 >> ~shift | (x.low << shift != 0),
                    exponent - shift - (is_short ? 63 : 0)};
}

BUILTIN ulong __soft_fma(ulong x, ulong y, ulong z) {
  const Unpacked a = Normalise(x), b = Normalise(y), c = Normalise(z);
  // Both terms are below 2^126, and their exponents are those of bit 125.
  const Uint128 product = Product(a.mantissa, b.mantissa), addend = {c.mantissa >> 1, 0};
  const int product_exponent = a.exponent + b.exponent - EXPONENT_BIAS + 1, lead = product_exponent - c.exponent;
  const bool subtracts = (long)(x ^ y ^ z) < 0;
  const Uint128 aligned = ShiftRightSticky(lead < 0 ? product : addend, abs(lead));
  const Uint128 sum = Add(lead < 0 ? addend : product, NegateIf(subtracts, aligned));
  const Unpacked magnitude = Normalise(NegateIf((long)sum.high < 0, sum), max(product_exponent, c.exponent) + 1);
  const ulong result =
      magnitude.mantissa == 0 ? (x ^ y) & z & SIGN : PackNormalised((lead < 0 ? z : x ^ y) ^ sum.high, magnitude);
  const bool are_opposite_infinities = subtracts && min(max(Rank(x), Rank(y)), Rank(z)) == RANK_OF_INFINITY;
  return NanIf(IsProductNan(x, y) || Rank(z) > RANK_OF_INFINITY || are_opposite_infinities, result);
}

// Quotients and roots are found in three digits, each estimated in float. This factor outweighs all the error of an
// estimate, the hardware's approximation included, so a digit is never too great and remainders stay positive.
#define UNDERESTIMATE (1 - 0x1p-20f)

BUILTIN ulong __soft_divide(ulong x, ulong y) {
  const Unpacked a = Normalise(x), b = Normalise(y);
  const ulong dividend = a.mantissa >> GUARD_BITS | IMPLICIT_BIT, divisor = b.mantissa >> GUARD_BITS | IMPLICIT_BIT;
  const int borrow = dividend < divisor;
  const float reciprocal = native_recip((float)(uint)(divisor >> 22)) * (UNDERESTIMATE * 0x1p18f);
  // A digit is less than 2 too small, so the remainder stays below twice the divisor.
  ulong remainder = borrow ? dividend << 1 : dividend, quotient = 0;
  UNROLLED for (int step = 0; step < 3; ++step) {
    const uint digit = (uint)(remainder >> 22) * reciprocal;
    remainder = (remainder << 18) - digit * divisor;
    quotient = (quotient << 18) + digit;
  }
  const ulong mantissa = (quotient + (remainder >= divisor)) << 8 | (remainder != 0 && remainder != divisor);
  const bool is_nan = max(Rank(x), Rank(y)) + (Rank(x) == Rank(y)) > RANK_OF_INFINITY || (Rank(x) | Rank(y)) == 0;
  return NanIf(is_nan, PackNormalised(x ^ y, (Unpacked){mantissa, a.exponent - b.exponent + EXPONENT_BIAS - borrow}));
}

BUILTIN ulong __soft_sqrt(ulong x) {
  const Unpacked a = Normalise(x);
  // From 1 up to 4, with 52 bits of fraction.
  const ulong square = (a.mantissa >> GUARD_BITS | IMPLICIT_BIT) << (~a.exponent & 1);
  const float estimate = (uint)(square >> 22) * 0x1p-30f, slope = native_rsqrt(estimate) * UNDERESTIMATE;
  // With 20, 37 and 54 bits of fraction, and less than 5, 3 and 2 too small.
  ulong root = (uint)(estimate * slope * 0x1p20f);
  root = (root << 17) + (uint)((uint)((square - (root * root << 12)) >> 6) * (slope * 0x1p-10f));
  root = (root << 17) + (uint)((uint)(((square << 22) - root * root) >> 10) * (slope * 0x1p-11f));
  const ulong remainder = (square << 56) - root * root, next = 2 * root + 1;
  const ulong mantissa = (root + (remainder >= next)) << 8 | (remainder != 0 && remainder != next);
  const ulong result = Pack(0, (Unpacked){mantissa, (a.exponent + EXPONENT_BIAS) >> 1});
  return Rank(x) == 0 ? x : NanIf((long)x < 0 || Rank(x) > RANK_OF_INFINITY, result);
}
