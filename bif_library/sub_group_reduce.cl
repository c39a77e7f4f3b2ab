// Reductions and scans that a whole sub-group takes part in, although it may be a partial one.
#include "bif_library/lanes.h"
#include "bif_library/operation.h"

// Only lane 0 is sure to have a partner at each step where there is something to gain.
HELPER T Reduce(Operation operation, T x) {
  const uint size = get_sub_group_size();
  FOR_EACH_STEP(step) {
    const T other = FromLane(x, LANE ^ step);
    x = size == LANES || (LANE ^ step) < size ? Combine(operation, x, other) : x;
  }
  return FromLane(x, 0);
}

HELPER T ScanInclusive(Operation operation, T x) {
  FOR_EACH_STEP(step) {
    const T earlier = FromLane(x, (LANE - step) % LANES);
    x = LANE >= step ? Combine(operation, earlier, x) : x;
  }
  return x;
}

HELPER T ScanExclusive(Operation operation, T x) {
  const T earlier = FromLane(ScanInclusive(operation, x), (LANE - 1) % LANES);
  return LANE == 0 ? Identity(operation) : earlier;
}

#define COLLECTIVES(prefix, name, operation)                                            \
  BUILTIN T prefix##_reduce_##name(T x) { return Reduce(operation, x); }                \
  BUILTIN T prefix##_scan_inclusive_##name(T x) { return ScanInclusive(operation, x); } \
  BUILTIN T prefix##_scan_exclusive_##name(T x) { return ScanExclusive(operation, x); }
#define ALL_COLLECTIVES(prefix) \
  COLLECTIVES(prefix, add, kAdd) COLLECTIVES(prefix, min, kMin) COLLECTIVES(prefix, max, kMax)

ALL_COLLECTIVES(sub_group)
#if BITS < 32 && !IS_FLOATING
ALL_COLLECTIVES(intel_sub_group)
#endif
