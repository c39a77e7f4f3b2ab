// Conversions between half and float, for targets that have no instruction for them.
#include "bif_library/library.h"

#define EXPONENT_SHIFT (23 - 10)
#define REBIAS ((127 - 15) << 23)

BUILTIN float __half_to_float(half x) {
  const uint magnitude = as_ushort(x) & 0x7fff;
  const uint normal = (magnitude << EXPONENT_SHIFT) + (magnitude >= 0x7c00 ? 2 * REBIAS : REBIAS);
  const uint subnormal = as_uint((int)magnitude * 0x1p-24f);
  return as_float((magnitude < 0x400 ? subnormal : normal) | (as_ushort(x) & 0x8000u) << 16);
}

// Rounds to nearest even.
BUILTIN half __float_to_half(float x) {
  const uint magnitude = as_uint(x) & 0x7fffffff;
  const uint is_odd = magnitude >> EXPONENT_SHIFT & 1;
  const uint normal = (magnitude - REBIAS + (1 << (EXPONENT_SHIFT - 1)) - 1 + is_odd) >> EXPONENT_SHIFT;
  // The last place of 0.5f is the smallest half, so the addition does the rounding.
  const uint subnormal = as_uint(fabs(x) + 0.5f) - as_uint(0.5f);
  const uint bits = x != x ? 0x7e00 : fabs(x) < 0x1p-14f ? subnormal : min(normal, 0x7c00u);
  return as_half((ushort)(bits | (as_uint(x) >> 16 & 0x8000)));
}
