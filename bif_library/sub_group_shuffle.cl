// Broadcasts, shuffles, and Intel's block reads and writes.
#include "bif_library/lanes.h"

BUILTIN T sub_group_broadcast(T x, uint lane) { return FromLane(x, lane); }
BUILTIN T sub_group_non_uniform_broadcast(T x, uint lane) { return FromLane(x, lane); }
BUILTIN T sub_group_broadcast_first(T x) { return FromLane(x, ctz(__heddle_ballot(1))); }
BUILTIN int sub_group_non_uniform_all_equal(T x) { return sub_group_all(x == sub_group_broadcast_first(x)); }

BUILTIN T sub_group_shuffle(T x, uint lane) { return FromLane(x, lane); }
BUILTIN T sub_group_shuffle_xor(T x, uint mask) { return FromLane(x, LANE ^ mask); }
BUILTIN T sub_group_shuffle_up(T x, uint delta) { return FromLane(x, LANE - delta); }
BUILTIN T sub_group_shuffle_down(T x, uint delta) { return FromLane(x, LANE + delta); }

BUILTIN T sub_group_clustered_rotate(T x, int delta, uint cluster) {
  return FromLane(x, (LANE & -cluster) | ((LANE + delta) & (cluster - 1)));
}
BUILTIN T sub_group_rotate(T x, int delta) { return sub_group_clustered_rotate(x, delta, LANES); }

BUILTIN T intel_sub_group_broadcast(T x, uint lane) { return FromLane(x, lane); }
BUILTIN T intel_sub_group_shuffle(T x, uint lane) { return FromLane(x, lane); }
BUILTIN T intel_sub_group_shuffle_xor(T x, uint mask) { return FromLane(x, LANE ^ mask); }

// Picks from two sub-groups' worth of values.
HELPER T FromEither(T first, T second, uint index) {
  const T from_first = FromLane(first, index % LANES), from_second = FromLane(second, index % LANES);
  return index < LANES ? from_first : from_second;
}
BUILTIN T intel_sub_group_shuffle_down(T current, T next, uint delta) {
  return FromEither(current, next, LANE + delta);
}
BUILTIN T intel_sub_group_shuffle_up(T previous, T current, uint delta) {
  return FromEither(previous, current, LANES + LANE - delta);
}

#if !IS_FLOATING && !IS_SIGNED_INTEGER

#define VECTOR_BLOCKS(name, width)                                                         \
  BUILTIN VECTOR(width) JOIN(intel_sub_group_block_read##name, width)(const T* p) {        \
    VECTOR(width) data;                                                                    \
    UNROLLED for (size_t k = 0; k < width; ++k) data[k] = (p + LANE)[k * LANES];           \
    return data;                                                                           \
  }                                                                                        \
  BUILTIN void JOIN(intel_sub_group_block_write##name, width)(T * p, VECTOR(width) data) { \
    UNROLLED for (size_t k = 0; k < width; ++k)(p + LANE)[k * LANES] = data[k];            \
  }

#define BLOCKS(name)                                                               \
  BUILTIN T intel_sub_group_block_read##name(const T* p) { return p[LANE]; }       \
  BUILTIN void intel_sub_group_block_write##name(T* p, T data) { p[LANE] = data; } \
  VECTOR_BLOCKS(name, 2) VECTOR_BLOCKS(name, 4) VECTOR_BLOCKS(name, 8)

#if BITS == 8
BLOCKS(_uc)
VECTOR_BLOCKS(_uc, 16)
#elif BITS == 16
BLOCKS(_us)
VECTOR_BLOCKS(_us, 16)
#elif BITS == 32
BLOCKS()
BLOCKS(_ui)
#else
BLOCKS(_ul)
#endif

#endif
