// The functions that come from libclc, with what it gets wrong put right: it loses the sign of zero, flushes subnormal
// results, overflows in lgamma near zero, and returns only through private pointers.
#include "bif_library/math/floating.h"

#define IMPORT(name, result)      \
  BUILTIN T __libclc_##name(T x); \
  BUILTIN T name(T x) { return result; }
#define AS_IT_IS(name) IMPORT(name, __libclc_##name(x))
#define ODD(name) IMPORT(name, copysign(__libclc_##name(x), x))

AS_IT_IS(acos)
AS_IT_IS(acospi)
AS_IT_IS(cbrt)
ODD(asin)
ODD(asinpi)

#if BITS == 32

// The asymptotic series, with exp(-x^2) in two factors so that only the last product is subnormal.
HELPER T ErfcTail(T x) {
  const Wide square = ExactProduct(x, x);
  const T root = exp(square.high / -2);
  const T series = POLYNOMIAL(1 / square.high, 1, -1.0 / 2, 3.0 / 4, -15.0 / 8, 105.0 / 16) - square.low;
  return root * (series * (T)(M_2_SQRTPI / 2) / x) * root;
}
IMPORT(erfc, RARELY(x > 9) ? ErfcTail(min(x, 11.0f)) : __libclc_erfc(x))

#else

AS_IT_IS(erfc)
ODD(erf)

#endif

BUILTIN T __libclc_lgamma_r(T x, private int* sign);

BUILTIN T lgamma_r(T x, int* sign) {
  int copy;
  const T result = __libclc_lgamma_r(x, &copy);
  *sign = copy;
  return RARELY(fabs(x) < PowerOfTwo(-MANTISSA_BITS)) ? -log(fabs(x)) : result;
}

BUILTIN T lgamma(T x) {
  int sign;
  return lgamma_r(x, &sign);
}
