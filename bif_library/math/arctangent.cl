// atan and atan2, from a minimax polynomial for small slopes.
#include "bif_library/math/floating.h"

#if BITS == 32

// The angle of a slope. Neither number is negative.
HELPER T AngleOf(T rise, T run) {
  const bool is_steep = rise > run;
  const T t = (is_steep ? -run : rise) / (is_steep ? rise : run), z = t * t;
  const T tail = POLYNOMIAL(z, -0x1.5554dcp-2, 0x1.9978eep-3, -0x1.230abp-3, 0x1.b4dfdcp-4, -0x1.3553f4p-4,
                            0x1.61f756p-5, -0x1.0c23fep-6, 0x1.7ec1c4p-9);
  const Wide start = is_steep ? HALF_PI : (Wide){0, 0};
  return start.high + (t + (tail * (z * t) + start.low));
}

#else

// Measured from the nearest multiple of pi/4, which halves the polynomial.
HELPER T AngleOf(T rise, T run) {
  const bool is_steep = rise * (M_SQRT2 - 1) > run, is_flat = rise <= run * (M_SQRT2 - 1);
  const T t = (is_steep ? -run : is_flat ? rise : rise - run) / (is_steep ? rise : is_flat ? run : rise + run);
  const T z = t * t;
  const T tail = POLYNOMIAL(z, -0x1.5555555555546p-2, 0x1.9999999990d32p-3, -0x1.2492491ded513p-3, 0x1.c71c6ddd23b66p-4,
                            -0x1.745c80d3f2f21p-4, 0x1.3b06a4cde8bf1p-4, -0x1.105f16255cd4cp-4, 0x1.d5f51a857414bp-5,
                            -0x1.6f638cec17e55p-5, 0x1.75097e9c6f46p-6);
  return (is_steep ? M_PI_2 : is_flat ? 0 : M_PI_4) + (tail * (z * t) + t);
}

#endif

BUILTIN T atan(T x) { return copysign(AngleOf(fabs(x), 1), x); }

BUILTIN T atan2(T y, T x) {
  T rise = fabs(y), run = fabs(x);
  // Two zeros or two infinities have a direction but no quotient, and near the ends of the range AngleOf goes wrong.
  if (RARELY(!(rise + run < T_MAX && rise + run > PowerOfTwo(MANTISSA_BITS - BIAS)))) {
    rise = rise == run ? (run == 0 ? 0 : 1) : rise / run;
    run = 1;
  }
  const T angle = AngleOf(rise, run);
  return copysign((S)Bits(x) < 0 ? (T)M_PI - angle : angle, y);
}

BUILTIN T atanpi(T x) { return atan(x) / (T)M_PI; }
BUILTIN T atan2pi(T y, T x) { return atan2(y, x) / (T)M_PI; }
