// Comparisons and selection. True is 1 for a scalar; in a vector it is -1, or any value with the top bit set.
#include "bif_library/library.h"

BUILTIN T bitselect(T a, T b, T c) { return FromBits((Bits(a) & ~Bits(c)) | (Bits(b) & Bits(c))); }

#define SELECT(Condition)                                       \
  BUILTIN T select(T a, T b, Condition c) { return c ? b : a; } \
  BUILTIN T select_element(T a, T b, Condition c) { return (S)c < 0 ? b : a; }
SELECT(S)
SELECT(U)

#if IS_SIGNED_INTEGER

BUILTIN int any(T x) { return x < 0; }
BUILTIN int all(T x) { return x < 0; }

#define COMBINE_SIGNS(name, width, operation)                                    \
  BUILTIN int name(VECTOR(width) x) {                                            \
    T combined = x[0];                                                           \
    UNROLLED for (int i = 1; i < width; ++i) combined = combined operation x[i]; \
    return combined < 0;                                                         \
  }
#define ANY_AND_ALL(width) COMBINE_SIGNS(any, width, |) COMBINE_SIGNS(all, width, &)
FOR_EACH_WIDTH(ANY_AND_ALL)

#elif IS_FLOATING

// The lowest bit of the exponent.
#define LEAST_NORMAL_BITS (U)(Bits(T_MAX) & -Bits(T_MAX))

#define PREDICATE(name, parameters, test)      \
  BUILTIN int name parameters { return test; } \
  BUILTIN S name##_element parameters { return -(test); }

PREDICATE(isequal, (T x, T y), x == y)
PREDICATE(isnotequal, (T x, T y), x != y)
PREDICATE(isgreater, (T x, T y), x > y)
PREDICATE(isgreaterequal, (T x, T y), x >= y)
PREDICATE(isless, (T x, T y), x < y)
PREDICATE(islessequal, (T x, T y), x <= y)
PREDICATE(islessgreater, (T x, T y), __builtin_islessgreater(x, y))
PREDICATE(isordered, (T x, T y), !__builtin_isunordered(x, y))
PREDICATE(isunordered, (T x, T y), __builtin_isunordered(x, y))
PREDICATE(isfinite, (T x), fabs(x) < T_MAX)
PREDICATE(isinf, (T x), fabs(x) == T_MAX)
PREDICATE(isnan, (T x), x != x)
PREDICATE(isnormal, (T x), (U)((Bits(x) & ~SIGN_BIT) - LEAST_NORMAL_BITS) < Bits(T_MAX) - LEAST_NORMAL_BITS)
PREDICATE(signbit, (T x), (S)Bits(x) < 0)

#endif
