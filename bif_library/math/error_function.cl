// erf in float, as one rational function fitted for relative error.
#include "bif_library/math/floating.h"

BUILTIN float erf(float x) {
  // From here on the result rounds to 1.
  const float limit = 3.92f;
  const float z = x * x;
  const float numerator =
      POLYNOMIAL(z, 0x1.20dd74p+0, 0x1.85f444p-3, 0x1.b01e56p-5, 0x1.ed9268p-9, 0x1.2ab8ecp-12, 0x1.13285ap-19);
  const float denominator =
      POLYNOMIAL(z, 1, 0x1.011036p-1, 0x1.d36472p-4, 0x1.ea8386p-7, 0x1.30c116p-10, 0x1.3f8964p-15);
  const float magnitude = AtMost(fabs(x) * (numerator / denominator), 1);
  return copysign(fabs(x) > limit ? 1 : magnitude, x);
}
