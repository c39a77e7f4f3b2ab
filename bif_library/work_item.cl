// Ids, sizes, barriers and fences.
#include "bif_library/library.h"
#include "bif_library/primitives.h"

// Primitives take a literal dimension. Nearly every caller passes one, and the switch folds away.
#define BY_DIMENSION(name, primitive, otherwise) \
  BUILTIN size_t name(uint dimension) {          \
    switch (dimension) {                         \
      case 0:                                    \
        return primitive(0);                     \
      case 1:                                    \
        return primitive(1);                     \
      case 2:                                    \
        return primitive(2);                     \
      default:                                   \
        return otherwise;                        \
    }                                            \
  }

BY_DIMENSION(get_global_id, __heddle_global_id, 0)
BY_DIMENSION(get_local_id, __heddle_local_id, 0)
BY_DIMENSION(get_group_id, __heddle_group_id, 0)
BY_DIMENSION(get_global_offset, __heddle_global_offset, 0)
BY_DIMENSION(get_global_size, __heddle_global_size, 1)
BY_DIMENSION(get_local_size, __heddle_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, __heddle_enqueued_local_size, 1)
BY_DIMENSION(get_num_groups, __heddle_num_groups, 1)

BUILTIN uint get_work_dim(void) { return __heddle_work_dim(); }

BUILTIN size_t get_global_linear_id(void) {
  const size_t x = __heddle_global_id(0) - __heddle_global_offset(0);
  const size_t y = __heddle_global_id(1) - __heddle_global_offset(1);
  const size_t z = __heddle_global_id(2) - __heddle_global_offset(2);
  return (z * __heddle_global_size(1) + y) * __heddle_global_size(0) + x;
}

BUILTIN size_t get_local_linear_id(void) {
  const size_t row = __heddle_local_id(2) * __heddle_local_size(1) + __heddle_local_id(1);
  return row * __heddle_local_size(0) + __heddle_local_id(0);
}

BUILTIN void barrier(cl_mem_fence_flags flags) { __heddle_barrier(flags); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { __heddle_barrier(flags); }

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope == memory_scope_device || scope == memory_scope_all_devices) __atomic_thread_fence(__ATOMIC_ACQ_REL);
  __heddle_barrier(flags);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  __atomic_thread_fence(order);
}

// Programs order their global accesses against other work-groups with mem_fence, although it does not promise that.
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  __atomic_thread_fence(flags & CLK_GLOBAL_MEM_FENCE ? __ATOMIC_SEQ_CST : __ATOMIC_ACQ_REL);
}
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_RELEASE); }

// Fencing both is right for any pointer.
BUILTIN cl_mem_fence_flags get_fence(const void* p) { return CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE; }

// An asynchronous copy is done once every work-item has made its share.
BUILTIN void wait_group_events(int count, event_t* events) {
  __heddle_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
