// Reductions and scans over whichever lanes are active. Each lane points to the nearest active lane below it; at every
// step it takes that lane's partial result and its pointer, so the span that it covers doubles.
#include "bif_library/lanes.h"
#include "bif_library/operation.h"

#define NO_LANE UINT_MAX

HELPER uint Highest(uint lanes) { return MAX_LANES - 1 - clz(lanes); }
HELPER uint NearestBelow(uint lanes) { return Highest(lanes & ((1u << LANE) - 1)); }

HELPER T ScanInclusive(Operation operation, T x, uint lanes) {
  uint link = NearestBelow(lanes);
  FOR_EACH_STEP(step) {
    const T earlier = FromLane(x, link % LANES);
    const uint next_link = __heddle_shuffle(link, link % LANES);
    x = link == NO_LANE ? x : Combine(operation, earlier, x);
    link = link == NO_LANE ? NO_LANE : next_link;
  }
  return x;
}

// These two take what an inclusive scan over `lanes` gave.
HELPER T Total(T scanned, uint lanes) { return FromLane(scanned, Highest(lanes)); }

HELPER T Exclusive(Operation operation, T scanned, uint lanes) {
  const T earlier = FromLane(scanned, NearestBelow(lanes) % LANES);
  return NearestBelow(lanes) == NO_LANE ? Identity(operation) : earlier;
}

HELPER uint ActiveInCluster(uint size) { return __heddle_ballot(1) & UINT_MAX >> (MAX_LANES - size) << (LANE & -size); }

// `operand` is an expression in x.
#define COLLECTIVES(name, operation, operand)                                                                 \
  BUILTIN T __scan_##name(T x, uint lanes) { return ScanInclusive(operation, operand, lanes); }               \
  BUILTIN T sub_group_non_uniform_scan_inclusive_##name(T x) { return __scan_##name(x, __heddle_ballot(1)); } \
  BUILTIN T sub_group_non_uniform_scan_exclusive_##name(T x) {                                                \
    const uint lanes = __heddle_ballot(1);                                                                    \
    x = Exclusive(operation, __scan_##name(x, lanes), lanes);                                                 \
    return operand;                                                                                           \
  }                                                                                                           \
  BUILTIN T sub_group_clustered_reduce_##name(T x, uint cluster) {                                            \
    const uint lanes = ActiveInCluster(cluster);                                                              \
    return Total(__scan_##name(x, lanes), lanes);                                                             \
  }                                                                                                           \
  BUILTIN T sub_group_non_uniform_reduce_##name(T x) { return sub_group_clustered_reduce_##name(x, MAX_LANES); }

COLLECTIVES(add, kAdd, x)
COLLECTIVES(mul, kMultiply, x)
COLLECTIVES(min, kMin, x)
COLLECTIVES(max, kMax, x)

#if !IS_FLOATING
COLLECTIVES(and, kAnd, x)
COLLECTIVES(or, kOr, x)
COLLECTIVES(xor, kXor, x)
#endif

#if BITS == 32 && IS_SIGNED_INTEGER
COLLECTIVES(logical_and, kAnd, x != 0)
COLLECTIVES(logical_or, kOr, x != 0)
COLLECTIVES(logical_xor, kXor, x != 0)
#endif
