// Integer functions. clz, ctz and popcount are native on every target.
#include "bif_library/library.h"

BUILTIN U abs(T x) { return x < 0 ? -(U)x : (U)x; }
BUILTIN U abs_diff(T x, T y) { return x > y ? (U)x - (U)y : (U)y - (U)x; }
BUILTIN T min(T x, T y) { return y < x ? y : x; }
BUILTIN T max(T x, T y) { return x < y ? y : x; }
BUILTIN T clamp(T x, T least, T greatest) { return min(max(x, least), greatest); }
BUILTIN T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }
BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }
BUILTIN T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
BUILTIN T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }
BUILTIN T rotate(T x, T count) { return JOIN(__builtin_rotateleft, BITS)(x, count); }

#if BITS < 64

#define WIDE JOIN(WIDE_, T)
#define WIDE_char short
#define WIDE_uchar ushort
#define WIDE_short int
#define WIDE_ushort uint
#define WIDE_int long
#define WIDE_uint ulong

BUILTIN T mul_hi(T x, T y) { return (WIDE)x * (WIDE)y >> BITS; }
BUILTIN WIDE upsample(T high, U low) { return (WIDE)high << BITS | low; }

BUILTIN T mad_sat(T x, T y, T z) {
  const WIDE exact = (WIDE)x * (WIDE)y + (WIDE)z;
  return exact < T_MIN ? T_MIN : exact > T_MAX ? T_MAX : exact;
}

#else

// In 32-bit halves, which is as wide as vector units multiply.
BUILTIN T mul_hi(T x, T y) {
  const U x_low = (uint)x, y_low = (uint)y;
  const T x_high = x >> 32, y_high = y >> 32;
  const T first = x_high * y_low + (x_low * y_low >> 32);
  const T second = x_low * y_high + (uint)first;
  return x_high * y_high + (first >> 32) + (second >> 32);
}

BUILTIN T mad_sat(T x, T y, T z) {
  const U low = (U)x * (U)y + (U)z;
  const T high = mul_hi(x, y) + (low < (U)z) - (z < 0);
  if (high == -(T)((T)low < 0)) return low;
  return high < 0 ? T_MIN : T_MAX;
}

#endif

BUILTIN T mad_hi(T x, T y, T z) { return (U)mul_hi(x, y) + (U)z; }

#if BITS == 32
BUILTIN T mul24(T x, T y) { return (U)x * (U)y; }
BUILTIN T mad24(T x, T y, T z) { return (U)x * (U)y + (U)z; }
#endif

// cl_khr_extended_bit_ops.
BUILTIN T bit_reverse(T x) { return JOIN(__builtin_bitreverse, BITS)(x); }

BUILTIN T bitfield_insert(T base, T inserted, uint offset, uint count) {
  const U mask = count == 0 ? 0 : (U)-1 >> (BITS - count) << offset;
  return (base & ~mask) | ((U)inserted << offset & mask);
}

HELPER U FieldAtTop(T base, uint offset, uint count) { return count == 0 ? 0 : (U)base << (BITS - offset - count); }
BUILTIN S bitfield_extract_signed(T base, uint offset, uint count) {
  return (S)FieldAtTop(base, offset, count) >> (BITS - count);
}
BUILTIN U bitfield_extract_unsigned(T base, uint offset, uint count) {
  return FieldAtTop(base, offset, count) >> (BITS - count);
}
