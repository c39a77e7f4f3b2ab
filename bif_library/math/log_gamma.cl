// lgamma, from libclc, with what it gets wrong put right: it overflows near zero, and returns only through private
// pointers.
#include "bif_library/math/floating.h"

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
