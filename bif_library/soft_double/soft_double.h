// Arithmetic on doubles with integers alone, for targets that have no instructions for it. Every result is rounded to
// nearest even, and subnormal numbers are kept. A NaN result is quiet, and has no particular sign or payload.
//
// isa_backend/transforms/emulate_doubles.cc calls the functions that start with __soft_. They take and return numbers
// of every type as their bits, zero-extended to a ulong. Each call is inlined, so the code is short above all.
#include "bif_library/library.h"

#define SIGN (1ul << 63)
#define FRACTION_BITS 52
#define IMPLICIT_BIT (1ul << FRACTION_BITS)
#define FRACTION_MASK (IMPLICIT_BIT - 1)
#define EXPONENT_BIAS 1023
#define SPECIAL_EXPONENT 0x7ff
#define INFINITE 0x7ff0000000000000ul
#define QUIET_NAN 0x7ff8000000000000ul

HELPER uint High(ulong x) { return x >> 32; }
HELPER int BiasedExponent(ulong x) { return High(x) >> (FRACTION_BITS - 32) & SPECIAL_EXPONENT; }

// Thirty-two bits that tell zero, finite numbers, infinity and NaN apart, in that order.
HELPER uint Rank(ulong x) { return High(x & ~SIGN) | min((uint)x, 1u); }
#define RANK_OF_INFINITY ((uint)(INFINITE >> 32))

HELPER ulong NanIf(bool is_nan, ulong x) { return x | (is_nan ? QUIET_NAN : 0); }

// Any bit that is shifted out sets the lowest bit, which is all that rounding needs to know of it. x is below 2^63.
HELPER ulong ShiftRightSticky(ulong x, int count) {
  count = min(count, 63);
  return x >> count | (x << 1 << (63 - count) != 0);
}

// Drops `count` bits, and rounds to nearest even.
HELPER ulong ShiftRightRounded(ulong x, int count) {
  return (x + (1ul << (count - 1)) - 1 + (x >> count & 1)) >> count;
}

// A magnitude of mantissa * 2^(exponent - EXPONENT_BIAS - 62).
typedef struct {
  ulong mantissa;
  int exponent;
} Unpacked;

// The ten bits below a double's last place.
#define GUARD_BITS (62 - FRACTION_BITS)

// A subnormal number has an exponent of 1, and no bit 62.
HELPER Unpacked Unpack(ulong x) {
  const int exponent = max(BiasedExponent(x), 1);
  return (Unpacked){((x & ~SIGN) - ((ulong)(exponent - 1) << FRACTION_BITS)) << GUARD_BITS, exponent};
}

// With bit 62 set, unless x is zero. Zero and infinity get exponents so far out that whatever they are multiplied or
// divided by, the result underflows or overflows to the right answer.
HELPER Unpacked Normalise(ulong x) {
  if (!RARELY(BiasedExponent(x) == 0 || BiasedExponent(x) == SPECIAL_EXPONENT))
    return (Unpacked){((x & FRACTION_MASK) | IMPLICIT_BIT) << GUARD_BITS, BiasedExponent(x)};
  const Unpacked plain = Unpack(x);
  const int shift = (int)clz(plain.mantissa) - 1, far = 1 << 14;
  const int exponent = shift == 63 ? -far : plain.exponent == SPECIAL_EXPONENT ? far : plain.exponent - shift;
  return (Unpacked){plain.mantissa << shift, exponent};
}

// The inverse of Unpack. A carry out of the mantissa raises the exponent, as it should.
HELPER ulong Pack(ulong sign, Unpacked x) {
  const ulong magnitude =
      ((ulong)(min(x.exponent, SPECIAL_EXPONENT) - 1) << FRACTION_BITS) + ShiftRightRounded(x.mantissa, GUARD_BITS);
  return (sign & SIGN) | (High(magnitude) >= RANK_OF_INFINITY ? INFINITE : magnitude);
}

// For a mantissa with bit 62 set, and any exponent.
HELPER ulong PackNormalised(ulong sign, Unpacked x) {
  if (RARELY(x.exponent < 1)) x = (Unpacked){ShiftRightSticky(x.mantissa, 1 - x.exponent), 1};
  return Pack(sign, x);
}
