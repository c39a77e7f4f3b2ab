// atan and atan2, from a minimax polynomial on the first octant.
#include "bif_library/math/floating.h"

// The angle whose tangent is t, which is at most 1, or else the rest of a right angle.
HELPER T AtanUpTo1(T t, bool complements) {
  t = complements ? -t : t;
  const T z = t * t;
#if BITS == 32
  const T tail = POLYNOMIAL(z, -0x1.5554dcp-2, 0x1.9978eep-3, -0x1.230abp-3, 0x1.b4dfdcp-4, -0x1.3553f4p-4,
                            0x1.61f756p-5, -0x1.0c23fep-6, 0x1.7ec1c4p-9);
#else
  const T tail =
      POLYNOMIAL(z, -0x1.5555555555526p-2, 0x1.99999999955b4p-3, -0x1.249249237f57dp-3, 0x1.c71c717fcf76dp-4,
                 -0x1.745d11ae74c7ap-4, 0x1.3b13669a2a047p-4, -0x1.110e5126fd02dp-4, 0x1.e1bba66c1a4b8p-5,
                 -0x1.ae5e72c0e6984p-5, 0x1.82dad79d1736p-5, -0x1.59a3ff2ac6667p-5, 0x1.2c2e5ccfd4e26p-5,
                 -0x1.e9fa0da6643e9p-6, 0x1.683cc98472e13p-6, -0x1.c78fcd542af16p-7, 0x1.d7b927bbdceedp-8,
                 -0x1.7a399ad4364a2p-9, 0x1.b3facbcd7bb8ap-11, -0x1.3f364d4b9695cp-13, 0x1.bbed9f7b04237p-17);
#endif
  const Wide start = complements ? HALF_PI : (Wide){0, 0};
  return start.high + (t + (tail * (z * t) + start.low));
}

BUILTIN T atan(T x) {
  const T magnitude = fabs(x), reciprocal = 1 / magnitude;
  return copysign(AtanUpTo1(magnitude > 1 ? reciprocal : magnitude, magnitude > 1), x);
}

BUILTIN T atan2(T y, T x) {
  const T rise = fabs(y), run = fabs(x);
  const bool is_steep = rise > run;
  const T quotient = (is_steep ? run : rise) / (is_steep ? rise : run);
  // Two zeros or two infinities have a direction but no quotient.
  T angle = AtanUpTo1(rise == run ? (run == 0 ? 0 : 1) : quotient, is_steep);
  if ((S)Bits(x) < 0) angle = (T)M_PI - angle;
  return copysign(angle, y);
}

BUILTIN T atanpi(T x) { return atan(x) / (T)M_PI; }
BUILTIN T atan2pi(T y, T x) { return atan2(y, x) / (T)M_PI; }
