// Conversions and rounding to whole numbers. The convert_ functions derive the other rounding modes from these.
#include "bif_library/soft_double/soft_double.h"

#define FLOAT_FRACTION_BITS 23
#define FLOAT_BIAS 127
#define FLOAT_INFINITE 0x7f800000u
#define FLOAT_QUIET_NAN 0x7fc00000u

HELPER ulong FromMagnitude(ulong sign, ulong x) {
  const int zeros = clz(x);
  const ulong shifted = x << zeros;
  return x == 0 ? 0 : Pack(sign, (Unpacked){shifted >> 1 | (shifted & 1), EXPONENT_BIAS + 63 - zeros});
}

BUILTIN ulong __soft_from_unsigned(ulong x) { return FromMagnitude(0, x); }
BUILTIN ulong __soft_from_signed(ulong x) { return FromMagnitude(x, abs((long)x)); }

// Towards zero, for either signedness. Out of range the result is arbitrary.
BUILTIN ulong __soft_to_integer(ulong x) {
  const int exponent = BiasedExponent(x) - EXPONENT_BIAS;
  const ulong magnitude = exponent < 0 ? 0 : (x << 11 | SIGN) >> (63 - exponent);
  return (long)x < 0 ? -magnitude : magnitude;
}

BUILTIN ulong __soft_from_float(ulong x) {
  const uint magnitude = x & INT_MAX;
  // Brings a subnormal number's leading bit to the exponent's last place.
  const int shift = max((int)clz(magnitude) - 8, 0);
  const int offset = magnitude >= FLOAT_INFINITE ? SPECIAL_EXPONENT - 0xff
                     : magnitude == 0            ? 0
                                                 : EXPONENT_BIAS - FLOAT_BIAS - shift;
  const ulong widened = (ulong)(magnitude << shift) << (FRACTION_BITS - FLOAT_FRACTION_BITS);
  return NanIf(magnitude > FLOAT_INFINITE, (x << 32 & SIGN) | (widened + ((ulong)offset << FRACTION_BITS)));
}

BUILTIN ulong __soft_to_float(ulong x) {
  const int exponent = min(BiasedExponent(x) - EXPONENT_BIAS + FLOAT_BIAS, 0xff), shift = clamp(1 - exponent, 0, 31);
  // With its leading bit at 30, and so seven guard bits.
  const uint whole = (uint)((x & FRACTION_MASK) >> 22) | 1 << 30 | ((uint)x << 10 != 0);
  const uint mantissa = whole >> shift | (whole << 1 << ~shift != 0);
  const uint magnitude = (max(exponent - 1, 0) << FLOAT_FRACTION_BITS) + (uint)ShiftRightRounded(mantissa, 7);
  return High(x & SIGN) | (Rank(x) > RANK_OF_INFINITY ? FLOAT_QUIET_NAN : min(magnitude, FLOAT_INFINITE));
}

#define ONE ((ulong)EXPONENT_BIAS << FRACTION_BITS)
#define HALF (ONE - IMPLICIT_BIT)

// The bits below the binary point, for a magnitude of at least one.
HELPER ulong FractionMask(ulong x) { return FRACTION_MASK >> min(BiasedExponent(x) - EXPONENT_BIAS, FRACTION_BITS); }

HELPER ulong Whole(ulong x, ulong addend, bool reaches_one) {
  return BiasedExponent(x) < EXPONENT_BIAS ? (x & SIGN) | (reaches_one ? ONE : 0) : (x + addend) & ~FractionMask(x);
}

HELPER ulong AwayFromZeroIf(bool away, ulong x) { return Whole(x, away ? FractionMask(x) : 0, away && Rank(x) != 0); }

BUILTIN ulong __soft_trunc(ulong x) { return AwayFromZeroIf(false, x); }
BUILTIN ulong __soft_floor(ulong x) { return AwayFromZeroIf((long)x < 0, x); }
BUILTIN ulong __soft_ceil(ulong x) { return AwayFromZeroIf((long)x >= 0, x); }

BUILTIN ulong __soft_rint(ulong x) {
  const ulong mask = FractionMask(x);
  const bool is_odd = x & (mask + 1);
  return Whole(x, (mask + is_odd) >> 1, Rank(x) > High(HALF));
}
