// asin and acos, from a minimax polynomial up to 1/2. Beyond that, acos(x) = 2 * asin(sqrt((1 - x) / 2)).
#include "bif_library/math/floating.h"

HELPER bool IsFar(T x) { return fabs(x) > (T)0.5; }

// asin|x|, or acos|x| / 2 if x is far from zero.
HELPER T ReducedAngle(T x) {
  const T z = IsFar(x) ? fabs(x) * (T)-0.5 + (T)0.5 : x * x;
  const T root = sqrt(z), s = IsFar(x) ? root : fabs(x);
#if BITS == 32
  const T tail = POLYNOMIAL(z, 0x1.55555ep-3, 0x1.332688p-4, 0x1.70bf2ap-5, 0x1.b1e3acp-6, 0x1.3926d2p-5);
#else
  const T tail = POLYNOMIAL(z, 0x1.555555555554ep-3, 0x1.3333333337233p-4, 0x1.6db6db67f6d9fp-5, 0x1.f1c71fbd29fbbp-6,
                            0x1.6e8b264d467d6p-6, 0x1.1c5997c357e9dp-6, 0x1.c86a22cd9389dp-7, 0x1.856073c22ebbep-7,
                            0x1.fd1151acb6bedp-8, 0x1.087182f799c1dp-6, -0x1.6602748120927p-7, 0x1.cfa0dd1f9478p-6);
#endif
  return tail * (z * s) + s;
}

BUILTIN T asin(T x) {
  const T angle = ReducedAngle(x);
  return copysign(IsFar(x) ? (angle * -2 + HALF_PI.high) + HALF_PI.low : angle, x);
}

BUILTIN T acos(T x) {
  const T angle = copysign(ReducedAngle(x), x);
  return IsFar(x) ? angle * 2 + (x < 0 ? (T)M_PI : 0) : HALF_PI.high - (angle - HALF_PI.low);
}

BUILTIN T asinpi(T x) {
  const T angle = ReducedAngle(x);
  return copysign(IsFar(x) ? angle * (T)-M_2_PI + (T)0.5 : angle * (T)M_1_PI, x);
}

BUILTIN T acospi(T x) {
  const T angle = copysign(ReducedAngle(x), x);
  return IsFar(x) ? angle * (T)M_2_PI + (x < 0 ? 1 : 0) : angle * (T)-M_1_PI + (T)0.5;
}
