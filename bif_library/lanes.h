// Moving a T between the lanes of a sub-group.
#pragma once

#include "bif_library/library.h"
#include "bif_library/primitives.h"

// Unrolled to the widest sub-group, since the real width becomes a constant only in the kernel.
#define FOR_EACH_STEP(step) UNROLLED for (uint step = 1; step < MAX_LANES; step *= 2) if (step < LANES)

HELPER T FromLane(T x, uint lane) {
#if BITS == 64
  return FromBits(upsample(__heddle_shuffle(Bits(x) >> 32, lane), __heddle_shuffle(Bits(x), lane)));
#else
  return FromBits(__heddle_shuffle(Bits(x), lane));
#endif
}
