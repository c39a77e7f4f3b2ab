// Copies between global and local memory. Each work-item makes its share at once, so events carry nothing.
#include "bif_library/library.h"
#include "bif_library/primitives.h"

#define STRIDED_COPY(Element, to_space, to_stride, from_space, from_stride)                                         \
  BUILTIN event_t async_work_group_strided_copy(to_space Element* to, const from_space Element* from, size_t count, \
                                                size_t stride, event_t event) {                                     \
    for (size_t i = get_local_linear_id(); i < count; i += WorkGroupItems())                                        \
      to[i * to_stride] = from[i * from_stride];                                                                    \
    return 0;                                                                                                       \
  }                                                                                                                 \
  BUILTIN event_t async_work_group_copy(to_space Element* to, const from_space Element* from, size_t count,         \
                                        event_t event) {                                                            \
    return async_work_group_strided_copy(to, from, count, 1, 0);                                                    \
  }
#define COPIES(Element) STRIDED_COPY(Element, local, 1, global, stride) STRIDED_COPY(Element, global, stride, local, 1)

COPIES(T)
COPIES(VECTOR(2))
COPIES(VECTOR(4))
COPIES(VECTOR(8))
COPIES(VECTOR(16))

// The specification has three elements copied as four.
#define PADDED_COPY(to_space, from_space)                                                                           \
  BUILTIN event_t async_work_group_strided_copy(to_space VECTOR(3) * to, const from_space VECTOR(3) * from,         \
                                                size_t count, size_t stride, event_t event) {                       \
    return async_work_group_strided_copy((to_space VECTOR(4)*)to, (const from_space VECTOR(4)*)from, count, stride, \
                                         0);                                                                        \
  }                                                                                                                 \
  BUILTIN event_t async_work_group_copy(to_space VECTOR(3) * to, const from_space VECTOR(3) * from, size_t count,   \
                                        event_t event) {                                                            \
    return async_work_group_strided_copy(to, from, count, 1, 0);                                                    \
  }
PADDED_COPY(local, global)
PADDED_COPY(global, local)

// Only a hint, and caches find streams by themselves.
BUILTIN void prefetch(const global T* p, size_t count) {}
