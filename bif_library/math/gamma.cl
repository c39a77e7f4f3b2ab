// The gamma function.
#include "bif_library/math/floating.h"

// 1 / gamma(1 + f) for |f| <= 1/2, as a minimax fit.
HELPER T ReciprocalGamma(T f) {
#if BITS == 32
  return POLYNOMIAL(f, 1, 0x1.2788ccp-1, -0x1.4fcfaep-1, -0x1.580f7cp-5, 0x1.553b64p-3, -0x1.59cd26p-5, -0x1.4d1562p-7,
                    0x1.d69d9p-8);
#else
  return POLYNOMIAL(f, 1, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa26p-1, -0x1.5815e8fa271bcp-5, 0x1.5512320b4336ap-3,
                    -0x1.59af103c2ea9ep-5, -0x1.3b4af282dd7aep-7, 0x1.d919c52417c09p-8, -0x1.317113a4e6a55p-10,
                    -0x1.c364f8d6999d9p-13, 0x1.0c8ab3305149dp-13, -0x1.51cfa76665089p-16, -0x1.5038e034c6e3ap-20,
                    0x1.30639acd2f2e8p-20, -0x1.aecbf0b3b9dd6p-23, 0x1.3305eeada19ccp-28);
#endif
}

// Steps to the nearest integer by gamma(x + 1) = x * gamma(x). Every factor is exact.
HELPER T ByRecurrence(T x) {
  const T n = rint(x), f = x - n;
  T product = 1;
  for (T k = min(n, (T)1); k < max(n, (T)1); ++k) product *= f + k;
  return n < 1 ? 1 / ReciprocalGamma(f) / product : product / ReciprocalGamma(f);
}

// Stirling's series, and for negative x the reflection formula.
HELPER T ByStirling(T x) {
  // Past this, results overflow or round to zero.
  const T a = AtMost(fabs(x), PER_TYPE(44, 200));
  const T series =
      POLYNOMIAL(1 / (a * a), 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156) /
      a;
  // gamma(a) is the product of these two, neither of which overflows.
  const T root = powr(a, a / 2 - (T)0.25);
  const T rest = root * exp(-a) * (exp(series) * (T)(2 * M_SQRT2 / M_2_SQRTPI));
  return x > 0 ? rest * root : (T)M_PI / (a * sinpi(x) * rest) / root;
}

BUILTIN T tgamma(T x) {
  if (x == 0) return 1 / x;
  if (x < 0 && x == trunc(x)) return (T)NAN;
  return fabs(x) < PER_TYPE(14, 16) ? ByRecurrence(x) : ByStirling(x);
}
