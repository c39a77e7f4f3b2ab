// Math in half, computed in float. Float's errors vanish in the rounding to half.
#include "bif_library/library.h"

// Each macro first declares the float overload, which the definition would hide.
#define UNARY(name)            \
  BUILTIN float name(float x); \
  BUILTIN half name(half x) { return name((float)x); }
#define BINARY(name)                    \
  BUILTIN float name(float x, float y); \
  BUILTIN half name(half x, half y) { return name((float)x, (float)y); }
#define WITH_PARAMETER(name, Parameter)     \
  BUILTIN float name(float x, Parameter p); \
  BUILTIN half name(half x, Parameter p) { return name((float)x, p); }

// clang-format off
UNARY(acos)  UNARY(acosh) UNARY(acospi) UNARY(asin)   UNARY(asinh) UNARY(asinpi) UNARY(atan)  UNARY(atanh)
UNARY(atanpi) UNARY(cbrt) UNARY(cos)    UNARY(cosh)   UNARY(cospi) UNARY(erf)    UNARY(erfc)  UNARY(exp)
UNARY(exp10) UNARY(exp2)  UNARY(expm1)  UNARY(lgamma) UNARY(log)   UNARY(log10)  UNARY(log1p) UNARY(log2)
UNARY(sin)   UNARY(sinh)  UNARY(sinpi)  UNARY(tan)    UNARY(tanh)  UNARY(tanpi)  UNARY(tgamma) UNARY(rsqrt)
BINARY(atan2) BINARY(atan2pi) BINARY(fmod) BINARY(hypot) BINARY(pow)  BINARY(remainder)
WITH_PARAMETER(pown, int) WITH_PARAMETER(rootn, int) WITH_PARAMETER(lgamma_r, int*)

BUILTIN float remquo(float x, float y, int* quotient);
// clang-format on
BUILTIN half remquo(half x, half y, int* quotient) { return remquo((float)x, (float)y, quotient); }

// Not through float: the optimiser would narrow that back to an operation that x86 leaves to libm.
BUILTIN half fmax(half x, half y) { return x < y || x != x ? y : x; }
BUILTIN half fmin(half x, half y) { return y < x || x != x ? y : x; }

// Any greater step takes every half to zero or infinity.
BUILTIN half ldexp(half x, int n) { return (float)x * as_float((clamp(n, -48, 48) + 127) << 23); }

BUILTIN half powr(half x, half y) { return half_powr((float)x, (float)y); }

BUILTIN float sincos(float x, float* cosine);
BUILTIN half sincos(half x, half* cosine) {
  float wide_cosine;
  const float sine = sincos((float)x, &wide_cosine);
  *cosine = wide_cosine;
  return sine;
}
