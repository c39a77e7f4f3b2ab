// Orders and classes.
#include "bif_library/soft_double/soft_double.h"

// As signed integers, the keys of two numbers compare as the numbers do.
BUILTIN ulong __soft_key(ulong x) { return (long)x < 0 ? SIGN - x : x; }

BUILTIN ulong __soft_is_nan(ulong x) { return Rank(x) > RANK_OF_INFINITY; }

// `classes` is the mask of llvm.is.fpclass: signalling and quiet NaN, and then from negative infinity upwards.
BUILTIN ulong __soft_is_class(ulong x, ulong classes) {
  const uint rank = Rank(x), size = (rank != 0) + (rank >= High(IMPLICIT_BIT)) + (rank == RANK_OF_INFINITY);
  const uint index = rank > RANK_OF_INFINITY ? rank >= High(QUIET_NAN) : (long)x < 0 ? 5 - size : 6 + size;
  return (uint)classes >> index & 1;
}
