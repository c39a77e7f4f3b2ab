// Exact remainders, by long division of the mantissas.
#include "bif_library/math/floating.h"

// Bits of quotient per step: few enough for both T and int to hold.
#define STEP (BITS == 32 ? 22 : 30)

typedef struct {
  T remainder;
  T shortfall;    // From the next multiple of the divisor.
  uint quotient;  // Its low bits.
  bool rounds_up;
} Division;

HELPER Division Leaving(T remainder, T divisor, uint quotient) {
  const T shortfall = divisor - remainder;
  return (Division){remainder, shortfall, quotient, shortfall < remainder || (shortfall == remainder && quotient % 2)};
}

// For a quotient below 2^STEP. Once it is rounded, the digit is either right or one too great.
HELPER Division DivideOnce(T dividend, T divisor) {
  const T digit = trunc(dividend / divisor);
  const T rest = __near_fma(-digit, divisor, dividend);
  return Leaving(rest < 0 ? rest + divisor : rest, divisor, (int)digit - (rest < 0));
}

HELPER Division DivideInSteps(T x, T y) {
  if (!(x < T_MAX && y > 0)) return (Division){(T)NAN};
  if (x < y) return Leaving(x, y, 0);
  int x_exponent, y_exponent;
  Division division = {frexp(x, &x_exponent)};
  const T divisor = frexp(y, &y_exponent);
  int remaining = x_exponent - y_exponent;
  do {
    const int step = min(remaining, STEP - 1);
    const Division next = DivideOnce(division.remainder * PowerOfTwo(step), divisor);
    division = Leaving(next.remainder, divisor, (division.quotient << step) + next.quotient);
    remaining -= step;
  } while (remaining > 0);
  division.remainder = __scale(division.remainder, y_exponent);
  division.shortfall = __scale(division.shortfall, y_exponent);
  return division;
}

// Whether one step does. A tiny divisor leaves subnormal rests, which some devices flush.
HELPER bool IsShort(T x, T y) {
  return x < y * PowerOfTwo(STEP) && y < PowerOfTwo(BIAS - STEP) && y >= PowerOfTwo(MANTISSA_BITS + 1 - BIAS);
}

BUILTIN T fmod(T x, T y) {
  T rest = DivideOnce(fabs(x), fabs(y)).remainder;
  if (RARELY(!IsShort(fabs(x), fabs(y)))) rest = DivideInSteps(fabs(x), fabs(y)).remainder;
  return copysign(rest, x);
}

BUILTIN T remquo(T x, T y, int* quotient) {
  // A rest below half the divisor shows that the rounded quotient is the nearest.
  const T nearest = rint(fabs(x) / fabs(y));
  T rest = __near_fma(-nearest, fabs(y), fabs(x));
  uint magnitude = (int)nearest;
  const bool is_tie = 2 * fabs(rest) >= fabs(y);
  if (RARELY(!IsShort(fabs(x), fabs(y)) || is_tie)) {
    const Division division = DivideInSteps(fabs(x), fabs(y));
    rest = division.rounds_up ? -division.shortfall : division.remainder;
    magnitude = division.quotient + division.rounds_up;
  }
  *quotient = (S)(Bits(x) ^ Bits(y)) < 0 ? -(magnitude % 128) : magnitude % 128;
  return WithSignFlippedBy(rest, Bits(x));
}

BUILTIN T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}
