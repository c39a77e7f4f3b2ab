// sin, cos and tan: |x| = quadrant * pi/2 + r, then a minimax polynomial for each of sin(r) and cos(r).
#include "bif_library/math/floating.h"

typedef struct {
  T r;
  uint quadrant;
} Reduced;

// Up to here, pi/2 in three parts leaves r accurate however close x is to a multiple.
#define SMALL_LIMIT PER_TYPE(0x1p17, 0x1p30)

HELPER Reduced ReduceSmall(T magnitude) {
  const Rounded n = RoundProduct(magnitude, M_2_PI);
  T r = __near_fma(n.value, -HALF_PI.high, magnitude);
  r = __near_fma(n.value, -HALF_PI.low, r);
  return (Reduced){n.value * PER_TYPE(0x1.ee59dap-50, 0x1.f1976b7ed8fbcp-110) + r, n.integer};
}

// The bits of 2/pi, after 64 zeros.
static constant uint kTwoOverPi[] = {
    0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
    0xfe5163ab, 0xdebbc561,
#if BITS == 64
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab,
#endif
};

HELPER U Limb(uint index) {
  return BITS == 32 ? kTwoOverPi[index] : (ulong)kTwoOverPi[2 * index] << 32 | kTwoOverPi[2 * index + 1];
}

// BITS bits of the table, from `shift` bits into a limb.
HELPER U Window(uint index, uint shift) { return Limb(index) << shift | Limb(index + 1) >> 1 >> (BITS - 1 - shift); }

// Payne and Hanek's method: multiplies the mantissa by just those bits of 2/pi that matter modulo 4.
HELPER Reduced ReduceLarge(T magnitude) {
  const U mantissa = (Bits(magnitude) & MANTISSA_MASK) + MANTISSA_MASK + 1;
  const uint first_bit = max((int)(Bits(magnitude) >> MANTISSA_BITS) - BIAS - MANTISSA_BITS + 64 - 2, 0);
  const uint limb = first_bit / BITS, shift = first_bit % BITS;
  const U middle = Window(limb + 1, shift);

  // x * 2/pi in fixed point, with two bits before the point.
  const U partial = mantissa * middle;
  const U low = partial + mul_hi(mantissa, Window(limb + 2, shift));
  const U high = mantissa * Window(limb, shift) + mul_hi(mantissa, middle) + (low < partial);

  const U quadrant = (high + (SIGN_BIT >> 2)) >> (BITS - 2);
  const S rest = high - (quadrant << (BITS - 2)) + (low >> (BITS - 1));  // `low` counts as signed from here on.
  const T leading = rest;
  const Wide turns = {leading, (T)(S)low * PowerOfTwo(-BITS) + (T)(rest - (S)leading)};
  const Wide r = Multiply(turns, HALF_PI);
  // The last term turns infinity into NaN.
  return (Reduced){(r.high + r.low) * PowerOfTwo(2 - BITS) + (magnitude - magnitude), quadrant};
}

HELPER Reduced Reduce(T x) {
  Reduced reduced = ReduceSmall(fabs(x));
  if (RARELY(fabs(x) > SMALL_LIMIT)) reduced = ReduceLarge(fabs(x));
  return reduced;
}

HELPER T SinNear0(T r) {
  const T z = r * r;
#if BITS == 32
  const T tail = POLYNOMIAL(z, -0x1.55553ep-3, 0x1.11049ap-7, -0x1.986c2cp-13);
#else
  const T tail = POLYNOMIAL(z, -0x1.5555555555548p-3, 0x1.111111110f751p-7, -0x1.a01a019befb93p-13,
                            0x1.71de355c5f14p-19, -0x1.ae5e52092adc8p-26, 0x1.5d8d6e1091ee7p-33);
#endif
  return tail * (z * r) + r;
}

HELPER T CosNear0(T r) {
  const T z = r * r;
#if BITS == 32
  return POLYNOMIAL(z, 1, -0x1p-1, 0x1.555544p-5, -0x1.6c08dap-10, 0x1.99098ep-16);
#else
  return POLYNOMIAL(z, 1, -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14e3fp-10, 0x1.a01a019c66cap-16,
                    -0x1.27e4f7d74569ep-22, 0x1.1ee9cb645536cp-29, -0x1.8f9e9abbde535p-37);
#endif
}

// sin(quadrant * pi/2 + r).
HELPER T SinInQuadrant(T r, uint quadrant) {
  const T sine = SinNear0(r), cosine = CosNear0(r);
  return WithSignFlippedBy(quadrant & 1 ? cosine : sine, (U)quadrant << (BITS - 2));
}

HELPER T Sin(T x, Reduced reduced) { return WithSignFlippedBy(SinInQuadrant(reduced.r, reduced.quadrant), Bits(x)); }
HELPER T Cos(Reduced reduced) { return SinInQuadrant(reduced.r, reduced.quadrant + 1); }

BUILTIN T sin(T x) { return Sin(x, Reduce(x)); }
BUILTIN T cos(T x) { return Cos(Reduce(x)); }

BUILTIN T sincos(T x, T* cosine) {
  const Reduced reduced = Reduce(x);
  *cosine = Cos(reduced);
  return Sin(x, reduced);
}

HELPER T Tan(T x, Reduced reduced) {
  const T sine = WithSignFlippedBy(SinNear0(reduced.r), Bits(x)), cosine = CosNear0(reduced.r);
  return (reduced.quadrant & 1 ? cosine : sine) / (reduced.quadrant & 1 ? -sine : cosine);
}

BUILTIN T tan(T x) { return Tan(x, Reduce(x)); }

// sin(pi * r), for |r| <= 1/2, in a form that is exact at the peaks. Adding zero turns -0 into +0.
HELPER T SinPiUpToHalf(T r) {
  const T z = r * r;
#if BITS == 32
  const T bulge = POLYNOMIAL(z, 0x1.243f6ap2, -0x1.33e24ap1, 0x1.284412p-1, -0x1.3a9c5ep-4);
#else
  const T bulge =
      POLYNOMIAL(z, 0x1.243f6a8885a31p2, -0x1.33e31eceb218dp1, 0x1.288a7a8a8e793p-1, -0x1.490a4b769856dp-4,
                 0x1.db7a45f7a934p-8, -0x1.e342e04878c0ep-12, 0x1.6c52aa3ed4bd1p-16, -0x1.9f75cbd07b3cfp-21);
#endif
  return (((T)0.25 - z) * bulge + 2) * r + 0;
}

// Between -1 and 1.
HELPER T WithinTurn(T x) { return fabs(x) - 2 * rint(fabs(x) / 2); }

BUILTIN T sinpi(T x) {
  const T r = WithinTurn(x);
  return WithSignFlippedBy(SinPiUpToHalf(copysign(AtMost(fabs(r), 1 - fabs(r)), r)), Bits(x));
}
BUILTIN T cospi(T x) { return SinPiUpToHalf((T)0.5 - fabs(WithinTurn(x))); }
BUILTIN T tanpi(T x) { return sinpi(x) / cospi(x); }

#if BITS == 32
BUILTIN T native_sin(T x) { return Sin(x, ReduceSmall(fabs(x))); }
BUILTIN T native_cos(T x) { return Cos(ReduceSmall(fabs(x))); }
BUILTIN T native_tan(T x) { return Tan(x, ReduceSmall(fabs(x))); }
#endif
