// What Intel GPUs use in place of the function whose name follows __gen_. The native_ functions called here are single
// instructions of the math unit, on which Intel's own compiler also builds the functions of full accuracy.
#include "bif_library/math/floating.h"

BUILTIN float __gen_exp2(float x) { return native_exp2(x); }
BUILTIN float __gen_log2(float x) { return native_log2(x); }
BUILTIN float __gen_log(float x) { return native_log2(x) * M_LN2_F; }
BUILTIN float __gen_rsqrt(float x) { return 1 / native_sqrt(x); }
BUILTIN float __gen_native_tan(float x) { return native_sin(x) / native_cos(x); }

// Beyond the range of n, what is left of x makes the result overflow or underflow.
BUILTIN float __gen_exp(float x) {
  const float n = rint(fmin(fmax(x * M_LOG2E_F, 1 - BIAS), BIAS));
  const float rest = fma(x, (float)(M_LOG2E - (double)M_LOG2E_F), fma(x, M_LOG2E_F, -n));
  return native_exp2(rest) * native_exp2(n);
}

BUILTIN float __gen_native_divide(float x, float y) {
#pragma clang fp reciprocal(on)
  return x / y;
}
BUILTIN float __gen_native_recip(float x) { return __gen_native_divide(1, x); }
