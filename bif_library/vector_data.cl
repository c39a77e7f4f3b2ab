// vload, vstore and shuffle.
#include "bif_library/library.h"

#define LOAD_AND_STORE(width)                                                                                 \
  typedef VECTOR(width) Packed##width __attribute__((aligned(sizeof(T))));                                    \
  BUILTIN VECTOR(width) vload##width(size_t offset, const T* p) { return ((const Packed##width*)p)[offset]; } \
  BUILTIN void vstore##width(VECTOR(width) data, size_t offset, T* p) { ((Packed##width*)p)[offset] = data; }

LOAD_AND_STORE(2)
LOAD_AND_STORE(4)
LOAD_AND_STORE(8)
LOAD_AND_STORE(16)

BUILTIN VECTOR(3) vload3(size_t offset, const T* p) {
  p += 3 * offset;
  return (VECTOR(3))(p[0], p[1], p[2]);
}

BUILTIN void vstore3(VECTOR(3) data, size_t offset, T* p) {
  p += 3 * offset;
  UNROLLED for (int i = 0; i < 3; ++i) p[i] = data[i];
}

#define SHUFFLE(from, to)                                                         \
  BUILTIN VECTOR(to) shuffle(VECTOR(from) x, JOIN(U, to) mask) {                  \
    VECTOR(to) result;                                                            \
    UNROLLED for (int i = 0; i < to; ++i) result[i] = x[mask[i] % from];          \
    return result;                                                                \
  }                                                                               \
  BUILTIN VECTOR(to) shuffle2(VECTOR(from) x, VECTOR(from) y, JOIN(U, to) mask) { \
    return select(shuffle(x, mask), shuffle(y, mask), (mask & (U)from) != (U)0);  \
  }
#define SHUFFLES_FROM(from) SHUFFLE(from, 2) SHUFFLE(from, 4) SHUFFLE(from, 8) SHUFFLE(from, 16)

SHUFFLES_FROM(2)
SHUFFLES_FROM(4)
SHUFFLES_FROM(8)
SHUFFLES_FROM(16)
