// erf and erfc, each as one minimax fit over its whole range.
#include "bif_library/math/floating.h"

// exp(-x^2) times a smooth function, on a variable that maps the positive numbers to [-1, 1).
BUILTIN T erfc(T x) {
  const T a = AtMost(fabs(x), PER_TYPE(10.1, 27.3)), centre = PER_TYPE(2, 4);
  const T reciprocal = 1 / (a + centre), t = (a - centre) * reciprocal;
#if BITS == 32
  const T scaled = POLYNOMIAL(t, 0x1.058672p0, -0x1.5fd39p-1, 0x1.1e2d6p-2, -0x1.2a7a38p-5, -0x1.6002a6p-6,
                              0x1.a5dfcap-8, 0x1.86be3p-9, -0x1.8b8fc2p-11, -0x1.e4bf34p-12);
#else
  const T scaled = POLYNOMIAL(
      t, 0x1.18932bf08e155p0, -0x1.f3fe31ecb49d7p-1, 0x1.8be202d26c60bp-1, -0x1.14eacb1acf985p-1, 0x1.52cac237151aap-2,
      -0x1.645fd8a5056dcp-3, 0x1.38dbd2c77ab97p-4, -0x1.b00c050cfa5f9p-6, 0x1.908f4801e32cp-8, -0x1.269b8b9f49745p-12,
      -0x1.dd28992757f52p-12, 0x1.72cf99af6c8ecp-13, -0x1.e745b5420f991p-19, -0x1.3c97b9e6418a9p-16,
      0x1.3a3c449733afap-18, 0x1.8253250753135p-20, -0x1.bc0ecd067aa69p-21, -0x1.7c91e41a49d7fp-24,
      0x1.c8cc5ffcd53b2p-24, 0x1.91e2d0e380f62p-28, -0x1.f9f932925e95fp-28);
#endif
  const Wide square = ExactProduct(a, a);
  const T tail = exp(-square.high) * (scaled * (reciprocal - reciprocal * square.low));
  return x == 0 ? 1 : x < 0 ? 2 - tail : tail;
}

#if BITS == 32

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

#else

// 1 - exp(-x * q(x)), in which q needs ever less accuracy as x grows.
BUILTIN double erf(double x) {
  const double a = AtMost(fabs(x), 5.93);
  // In two chains, the odd and the even terms, which a processor runs side by side.
  const double odd =
      POLYNOMIAL(a * a, 0x1.45f306dc9c8d9p-1, -0x1.396685908d2d2p-6, 0x1.bca691e00d855p-10, 0x1.b29af7c30b9f9p-16,
                 -0x1.f0329993ef9aep-16, 0x1.a47e97f35c682p-19, 0x1.3257ee5f248d3p-21, -0x1.1a59c0f16709p-24,
                 -0x1.723164353c2ap-27, -0x1.9d85fc86bd62cp-32, -0x1.d987806ebad0ap-39, -0x1.02ded792296dcp-48);
  const double even =
      POLYNOMIAL(a * a, 0x1.a4f4e2a1a9b45p-4, -0x1.b6b6a1caf9f67p-13, -0x1.35663be14965fp-11, 0x1.0e32f6b47b448p-14,
                 0x1.a96e0e7913b37p-19, -0x1.116c2c486d60dp-19, -0x1.91d315cc81195p-27, 0x1.291a0aaa3eb6fp-25,
                 0x1.4472a2eed115ap-29, 0x1.7a6aef98ef2p-35, 0x1.6bab64e427de8p-43);
  const double q = (even * a + odd) * a + 0x1.20dd750429b6dp0;
  return copysign(a >= 5.93 ? 1 : expm1(-a * q), x);
}

#endif
