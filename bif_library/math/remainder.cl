// Exact remainders, by long division of the mantissas.
#include "bif_library/math/floating.h"

// Bits of quotient per step: few enough for both T and int to hold.
#define STEP (BITS == 32 ? 20 : 30)

typedef struct {
  T remainder;
  uint quotient;  // Its low bits.
} Division;

HELPER Division DivideMagnitudes(T x, T y) {
  if (RARELY(!(fabs(x) < T_MAX && fabs(y) > 0))) return (Division){(T)NAN, 0};
  if (fabs(x) < fabs(y)) return (Division){fabs(x), 0};
  int x_exponent, y_exponent;
  Division division = {frexp(fabs(x), &x_exponent), 0};
  const T divisor = frexp(fabs(y), &y_exponent);
  int remaining = x_exponent - y_exponent;
  do {
    const int step = min(remaining, STEP);
    const T dividend = division.remainder * PowerOfTwo(step);
    // Rounded to nearest, the digit is either right or one too great.
    const T digit = rint(dividend / divisor);
    const T rest = __near_fma(-digit, divisor, dividend);
    division = (Division){rest < 0 ? rest + divisor : rest, (division.quotient << step) + (uint)digit - (rest < 0)};
    remaining -= step;
  } while (remaining > 0);
  return (Division){__scale(division.remainder, y_exponent), division.quotient};
}

BUILTIN T fmod(T x, T y) { return copysign(DivideMagnitudes(x, y).remainder, x); }

BUILTIN T remquo(T x, T y, int* quotient) {
  const Division division = DivideMagnitudes(x, y);
  const T shortfall = fabs(y) - division.remainder;
  const bool rounds_up = shortfall < division.remainder || (shortfall == division.remainder && division.quotient % 2);
  const int magnitude = (division.quotient + rounds_up) % 128;
  *quotient = (S)(Bits(x) ^ Bits(y)) < 0 ? -magnitude : magnitude;
  return WithSignFlippedBy(rounds_up ? -shortfall : division.remainder, Bits(x));
}

BUILTIN T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}
