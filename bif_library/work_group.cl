// Work-group collectives. Each sub-group leaves its total in local memory, and after a barrier reads the others'.
#include "bif_library/operation.h"
#include "bif_library/primitives.h"

// The linker supplies this: a slot for each sub-group, which the front end counts as the kernel's local memory.
BUILTIN local ulong* __group_scratch(void);

HELPER local T* Slots(void) { return (local T*)__group_scratch(); }

// Each lane's share of the totals of the first `count` sub-groups. The last barrier frees the slots for the next call.
HELPER T ShareOfTotals(Operation operation, T total, uint count) {
  if (LANE == 0) Slots()[get_sub_group_id()] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  T share = Identity(operation);
  for (uint i = LANE; i < count; i += get_sub_group_size()) share = Combine(operation, share, Slots()[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return share;
}

#define TOTAL_OF_FIRST(count, name, operation, x) \
  sub_group_reduce_##name(ShareOfTotals(operation, sub_group_reduce_##name(x), count))

#define SCAN(kind, name, operation)                                          \
  BUILTIN T work_group_scan_##kind##_##name(T x) {                           \
    const T before = TOTAL_OF_FIRST(get_sub_group_id(), name, operation, x); \
    return Combine(operation, before, sub_group_scan_##kind##_##name(x));    \
  }

#define COLLECTIVES(name, operation)                                                                           \
  BUILTIN T work_group_reduce_##name(T x) { return TOTAL_OF_FIRST(get_num_sub_groups(), name, operation, x); } \
  SCAN(inclusive, name, operation)                                                                             \
  SCAN(exclusive, name, operation)

COLLECTIVES(add, kAdd)
COLLECTIVES(min, kMin)
COLLECTIVES(max, kMax)

#if BITS == 32 && IS_SIGNED_INTEGER
BUILTIN int work_group_any(int predicate) {
  return sub_group_any(ShareOfTotals(kAdd, sub_group_any(predicate), get_num_sub_groups()));
}
BUILTIN int work_group_all(int predicate) { return !work_group_any(!predicate); }
#endif

BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {
  if (get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z) *Slots() = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = *Slots();
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}
BUILTIN T work_group_broadcast(T value, size_t x, size_t y) { return work_group_broadcast(value, x, y, 0); }
BUILTIN T work_group_broadcast(T value, size_t x) { return work_group_broadcast(value, x, 0, 0); }
