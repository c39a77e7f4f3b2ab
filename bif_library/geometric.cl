// Geometric functions, on scalars and vectors of up to four elements.
#include "bif_library/math/floating.h"

BUILTIN T dot(T a, T b) { return a * b; }
BUILTIN T dot(VECTOR(2) a, VECTOR(2) b) { return a.y * b.y + a.x * b.x; }
BUILTIN T dot(VECTOR(3) a, VECTOR(3) b) { return a.z * b.z + dot(a.xy, b.xy); }
BUILTIN T dot(VECTOR(4) a, VECTOR(4) b) { return a.w * b.w + dot(a.xyz, b.xyz); }

// Unfused, so that the product of a vector with itself is zero.
BUILTIN VECTOR(3) cross(VECTOR(3) a, VECTOR(3) b) {
#pragma OPENCL FP_CONTRACT OFF
  return a.yzx * b.zxy - a.zxy * b.yzx;
}
BUILTIN VECTOR(4) cross(VECTOR(4) a, VECTOR(4) b) { return (VECTOR(4))(cross(a.xyz, b.xyz), (T)0); }

BUILTIN T length(T v) { return fabs(v); }
BUILTIN T distance(T a, T b) { return fabs(a - b); }
BUILTIN T normalize(T v) { return fabs(v) > 0 ? copysign((T)1, v) : v; }

#if BITS == 16

#define LENGTHS(width)                                                          \
  BUILTIN float length(float##width v);                                         \
  BUILTIN float##width normalize(float##width v);                               \
  BUILTIN T length(VECTOR(width) v) { return length(convert_float##width(v)); } \
  BUILTIN T distance(VECTOR(width) a, VECTOR(width) b) {                        \
    return length(convert_float##width(a) - convert_float##width(b));           \
  }                                                                             \
  BUILTIN VECTOR(width) normalize(VECTOR(width) v) { return convert_half##width(normalize(convert_float##width(v))); }

#else

// Whether a sum of squares overflowed, or may have lost digits to underflow.
HELPER bool IsExtreme(T squares) { return squares < SMALLEST_NORMAL * PowerOfTwo(MANTISSA_BITS) || squares == T_MAX; }

// A factor that brings the elements of such a vector into range. Scaling down any further would cost small ones digits.
HELPER T Rescaling(T squares) { return squares < 1 ? PowerOfTwo(BIAS * 3 / 4) : PowerOfTwo(-BIAS / 2 - 3); }

#define LENGTHS(width)                                                           \
  BUILTIN T length(VECTOR(width) v) {                                            \
    const T squares = dot(v, v);                                                 \
    if (RARELY(IsExtreme(squares))) {                                            \
      v *= Rescaling(squares);                                                   \
      return sqrt(dot(v, v)) / Rescaling(squares);                               \
    }                                                                            \
    return sqrt(squares);                                                        \
  }                                                                              \
  BUILTIN T distance(VECTOR(width) a, VECTOR(width) b) { return length(a - b); } \
  BUILTIN VECTOR(width) normalize(VECTOR(width) v) {                             \
    T squares = dot(v, v);                                                       \
    if (RARELY(IsExtreme(squares))) {                                            \
      v *= Rescaling(squares);                                                   \
      if (dot(v, v) == T_MAX) v = copysign(fabs(v) == T_MAX ? (T)1 : (T)0, v);   \
      squares = dot(v, v) == 0 ? 1 : dot(v, v);                                  \
    }                                                                            \
    return v * rsqrt(squares);                                                   \
  }

#endif

LENGTHS(2)
LENGTHS(3)
LENGTHS(4)

#if BITS == 32

#define FAST_LENGTHS(Vector)                                                 \
  BUILTIN T fast_length(Vector v) { return sqrt(dot(v, v)); }                \
  BUILTIN T fast_distance(Vector a, Vector b) { return fast_length(a - b); } \
  BUILTIN Vector fast_normalize(Vector v) {                                  \
    const T squares = dot(v, v);                                             \
    return squares == 0 ? v : v * rsqrt(squares);                            \
  }

FAST_LENGTHS(float)
FAST_LENGTHS(float2)
FAST_LENGTHS(float3)
FAST_LENGTHS(float4)

#endif
