// What Intel GPUs use in place of the function whose name follows __gen_, for types of 32 bits. Their instructions can
// take some lanes of a register as the operands of others, so the back end needs no shuffles for these.
#include "bif_library/lanes.h"
#include "bif_library/operation.h"

// Over the active lanes. `operation` is an Operation, plus 8 for unsigned integers or 16 for floats.
uint ReduceIntoFirstLane(uint operation, uint bits, uint lane) __asm__("gen.reduce");
uint ScanLanes(uint operation, uint bits, uint lane) __asm__("gen.scan");

#if IS_FLOATING
#define TYPED(operation) (operation + 16)
#elif IS_SIGNED_INTEGER
#define TYPED(operation) operation
#else
#define TYPED(operation) (operation + 8)
#endif

#define COLLECTIVES(prefix, name, operation)                                                                     \
  BUILTIN T prefix##_reduce_##name(T x) {                                                                        \
    return FromLane(FromBits(ReduceIntoFirstLane(TYPED(operation), Bits(x), LANE)), 0);                          \
  }                                                                                                              \
  BUILTIN T prefix##_scan_inclusive_##name(T x) { return FromBits(ScanLanes(TYPED(operation), Bits(x), LANE)); } \
  BUILTIN T prefix##_scan_exclusive_##name(T x) {                                                                \
    const T earlier = FromLane(prefix##_scan_inclusive_##name(x), LANE - 1);                                     \
    return LANE == 0 ? Identity(operation) : earlier;                                                            \
  }

COLLECTIVES(__gen_sub_group, add, kAdd)
COLLECTIVES(__gen_sub_group, min, kMin)
COLLECTIVES(__gen_sub_group, max, kMax)
