// Atomics of OpenCL C 1.x, which are relaxed, and of 2.0, for which every scope counts as the widest. The casts drop
// `volatile`, which would keep a back end from combining the accesses of a vector of work-items.
#include "bif_library/library.h"

#define UNPACK(...) __VA_ARGS__

#define BOTH_SPELLINGS(name, parameters, result)        \
  BUILTIN T atomic_##name parameters { return result; } \
  BUILTIN T atom_##name parameters { return result; }

// `statement` may use `order`.
#define WITH_ANY_ORDER(Result, name, parameters, statement)                                                \
  BUILTIN Result name##_explicit(UNPACK parameters, memory_order order) { statement; }                     \
  BUILTIN Result name##_explicit(UNPACK parameters, memory_order order, memory_scope scope) { statement; } \
  BUILTIN Result name parameters {                                                                         \
    const memory_order order = memory_order_seq_cst;                                                       \
    statement;                                                                                             \
  }

typedef volatile JOIN(atomic_, T) Atomic;

BOTH_SPELLINGS(xchg, (volatile T * p, T x), FromBits(__atomic_exchange_n((U*)p, Bits(x), __ATOMIC_RELAXED)))

BUILTIN void atomic_init(Atomic* p, T x) { *(T*)p = x; }
WITH_ANY_ORDER(T, atomic_load, (Atomic * p), return FromBits(__atomic_load_n((U*)p, order)))
WITH_ANY_ORDER(void, atomic_store, (Atomic * p, T x), __atomic_store_n((U*)p, Bits(x), order))
WITH_ANY_ORDER(T, atomic_exchange, (Atomic * p, T x), return FromBits(__atomic_exchange_n((U*)p, Bits(x), order)))

// One order serves both outcomes, and it is at least as strong as either that a program may name.
HELPER bool CompareExchange(Atomic* p, T* expected, T x, bool is_relaxed) {
  if (is_relaxed)
    return __atomic_compare_exchange_n((U*)p, (U*)expected, Bits(x), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return __atomic_compare_exchange_n((U*)p, (U*)expected, Bits(x), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

#define COMPARE_EXCHANGE(name)                                                                                  \
  BUILTIN bool name(Atomic* p, T* expected, T x) { return CompareExchange(p, expected, x, false); }             \
  BUILTIN bool name##_explicit(Atomic* p, T* expected, T x, memory_order success, memory_order failure) {       \
    return CompareExchange(p, expected, x, success == memory_order_relaxed && failure == memory_order_relaxed); \
  }                                                                                                             \
  BUILTIN bool name##_explicit(Atomic* p, T* expected, T x, memory_order success, memory_order failure,         \
                               memory_scope scope) {                                                            \
    return name##_explicit(p, expected, x, success, failure);                                                   \
  }
COMPARE_EXCHANGE(atomic_compare_exchange_strong)
COMPARE_EXCHANGE(atomic_compare_exchange_weak)

#if !IS_FLOATING

// For atomic_uintptr_t with a ptrdiff_t, and the like.
#if IS_SIGNED_INTEGER
typedef U OtherSign;
#else
typedef S OtherSign;
#endif

#define FETCH(operation, Operand)                                      \
  WITH_ANY_ORDER(T, atomic_fetch_##operation, (Atomic * p, Operand x), \
                 return __atomic_fetch_##operation((T*)p, x, order))
#define READ_MODIFY_WRITE(operation)                                                                       \
  BOTH_SPELLINGS(operation, (volatile T * p, T x), __atomic_fetch_##operation((T*)p, x, __ATOMIC_RELAXED)) \
  FETCH(operation, T)                                                                                      \
  FETCH(operation, OtherSign)

READ_MODIFY_WRITE(add)
READ_MODIFY_WRITE(sub)
READ_MODIFY_WRITE(min)
READ_MODIFY_WRITE(max)
READ_MODIFY_WRITE(and)
READ_MODIFY_WRITE(or)
READ_MODIFY_WRITE(xor)

BOTH_SPELLINGS(inc, (volatile T * p), __atomic_fetch_add((T*)p, 1, __ATOMIC_RELAXED))
BOTH_SPELLINGS(dec, (volatile T * p), __atomic_fetch_sub((T*)p, 1, __ATOMIC_RELAXED))

HELPER T OldValue(T* p, T expected, T x) {
  __atomic_compare_exchange_n(p, &expected, x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
BOTH_SPELLINGS(cmpxchg, (volatile T * p, T expected, T x), OldValue((T*)p, expected, x))

#if BITS == 32 && IS_SIGNED_INTEGER
WITH_ANY_ORDER(bool, atomic_flag_test_and_set, (Atomic * p), return __atomic_exchange_n((T*)p, 1, order))
WITH_ANY_ORDER(void, atomic_flag_clear, (Atomic * p), __atomic_store_n((T*)p, 0, order))
#endif

#endif
