#pragma once

#include "bif_library/math/floating.h"

// x = (1 + fraction) * 2^exponent, with 1 + fraction between sqrt(1/2) and sqrt(2).
typedef struct {
  T fraction;
  T exponent;
} LogParts;

HELPER LogParts SplitNormal(T x) {
  const U least = Bits((T)M_SQRT1_2);
  const U above = Bits(x) - least;
  return (LogParts){FromBits((above & MANTISSA_MASK) + least) - 1, (int)((S)above >> MANTISSA_BITS)};
}

// Where the logarithm is infinite or NaN, so is the exponent, and the fraction is still finite.
HELPER LogParts SplitForLog(T x) {
  LogParts parts = SplitNormal(x);
  if (RARELY(Bits(x) - Bits(SMALLEST_NORMAL) >= Bits(T_MAX) - Bits(SMALLEST_NORMAL))) {
    parts = SplitNormal(x * PowerOfTwo(MANTISSA_BITS));
    const T special = x == 0 ? T_MIN : x < 0 ? (T)NAN : x;
    parts.exponent = x > 0 && x < 1 ? parts.exponent - MANTISSA_BITS : special;
  }
  return parts;
}
