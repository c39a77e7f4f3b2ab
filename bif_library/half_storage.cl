// vload_half and vstore_half, for T of float or double. Halves travel as ushort, which every target can load.
#include "bif_library/library.h"

// The aligned forms pad three elements to four.
#define ALIGNED(p, width, offset) (p + (width == 3 ? 4 : width) * offset)

#define VECTOR_STORES(width, rounding)                                                        \
  BUILTIN void vstore_half##width##rounding(VECTOR(width) data, size_t offset, half* p) {     \
    vstore##width(as_ushort##width(convert_half##width##rounding(data)), offset, (ushort*)p); \
  }                                                                                           \
  BUILTIN void vstorea_half##width##rounding(VECTOR(width) data, size_t offset, half* p) {    \
    vstore_half##width##rounding(data, 0, ALIGNED(p, width, offset));                         \
  }

#define STORES(rounding)                                               \
  BUILTIN void vstore_half##rounding(T data, size_t offset, half* p) { \
    ((ushort*)p)[offset] = as_ushort(convert_half##rounding(data));    \
  }                                                                    \
  VECTOR_STORES(2, rounding)                                           \
  VECTOR_STORES(3, rounding) VECTOR_STORES(4, rounding) VECTOR_STORES(8, rounding) VECTOR_STORES(16, rounding)

STORES()
STORES(_rte)
STORES(_rtz)
STORES(_rtp)
STORES(_rtn)

#if BITS == 32

BUILTIN float vload_half(size_t offset, const half* p) { return convert_float(as_half(((const ushort*)p)[offset])); }

#define VECTOR_LOADS(width)                                                              \
  BUILTIN float##width vload_half##width(size_t offset, const half* p) {                 \
    return convert_float##width(as_half##width(vload##width(offset, (const ushort*)p))); \
  }                                                                                      \
  BUILTIN float##width vloada_half##width(size_t offset, const half* p) {                \
    return vload_half##width(0, ALIGNED(p, width, offset));                              \
  }
FOR_EACH_WIDTH(VECTOR_LOADS)

#endif
