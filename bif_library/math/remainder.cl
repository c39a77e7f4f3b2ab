// Exact remainders, by long division of the mantissas.
#include "bif_library/math/floating.h"

// Bits of quotient per step: few enough for both T and int to hold.
#define STEP (BITS == 32 ? 22 : 30)

typedef struct {
  T remainder;
  uint quotient;  // Its low bits.
} Division;

// For a quotient below 2^STEP. Once it is rounded, the digit is either right or one too great.
HELPER Division DivideOnce(T dividend, T divisor) {
  const T digit = trunc(dividend / divisor);
  const T rest = __near_fma(-digit, divisor, dividend);
  return (Division){rest < 0 ? rest + divisor : rest, (int)digit - (rest < 0)};
}

HELPER Division DivideInSteps(T x, T y) {
  if (!(x < T_MAX && y > 0)) return (Division){(T)NAN, 0};
  if (x < y) return (Division){x, 0};
  int x_exponent, y_exponent;
  Division division = {frexp(x, &x_exponent), 0};
  const T divisor = frexp(y, &y_exponent);
  int remaining = x_exponent - y_exponent;
  do {
    const int step = min(remaining, STEP - 1);
    const Division next = DivideOnce(division.remainder * PowerOfTwo(step), divisor);
    division = (Division){next.remainder, (division.quotient << step) + next.quotient};
    remaining -= step;
  } while (remaining > 0);
  return (Division){__scale(division.remainder, y_exponent), division.quotient};
}

HELPER Division DivideMagnitudes(T x, T y) {
  const bool is_short = fabs(x) < fabs(y) * PowerOfTwo(STEP) && fabs(y) < PowerOfTwo(BIAS - STEP);
  Division division = DivideOnce(fabs(x), fabs(y));
  if (RARELY(!is_short)) division = DivideInSteps(fabs(x), fabs(y));
  return division;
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
