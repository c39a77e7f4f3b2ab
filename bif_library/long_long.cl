// Conversions of clang's `long long`, which has 128 bits and travels here as two halves.
#include "bif_library/math/floating.h"

// The leading 64 bits, with a last one that says whether any others are set, round as the whole would.
BUILTIN T JOIN(__long_long_to_, T)(ulong high, ulong low) {
  const int zeros = clz(high);
  const ulong leading = zeros == 64 ? low : high << zeros | low >> 1 >> (63 - zeros) | (low << zeros != 0);
  return (T)leading * PowerOfTwo(64 - zeros);
}

// Of the magnitude. The subtraction is exact.
BUILTIN ulong __long_long_high(T x) { return fabs(x) * PowerOfTwo(-64); }
BUILTIN ulong __long_long_low(T x) { return fabs(x) - (T)__long_long_high(x) * PowerOfTwo(64); }
