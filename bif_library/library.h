// What every file of the library starts with. Most files are compiled once for each of several scalar types, which the
// build passes as T. They define scalar functions on generic pointers: the linker derives the overloads for vectors
// and for named address spaces. A function NAME_element, where there is one, is what NAME does to a vector's elements.
//
// Defining a builtin hides its other overloads from the rest of the file.
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline))

// Keeps a path behind a branch, which a vector of work-items skips unless one of them takes it.
#define RARELY(condition) __builtin_expect((condition), 0)

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

#define FOR_EACH_WIDTH(DEFINE) DEFINE(2) DEFINE(3) DEFINE(4) DEFINE(8) DEFINE(16)
#define UNROLLED _Pragma("unroll")

#ifdef T

// Width, the signed and unsigned integers of that width, and the least and greatest values.
#define TRAITS_char 8, char, uchar, CHAR_MIN, CHAR_MAX
#define TRAITS_uchar 8, char, uchar, 0, UCHAR_MAX
#define TRAITS_short 16, short, ushort, SHRT_MIN, SHRT_MAX
#define TRAITS_ushort 16, short, ushort, 0, USHRT_MAX
#define TRAITS_int 32, int, uint, INT_MIN, INT_MAX
#define TRAITS_uint 32, int, uint, 0, UINT_MAX
#define TRAITS_long 64, long, ulong, LONG_MIN, LONG_MAX
#define TRAITS_ulong 64, long, ulong, 0, ULONG_MAX
#define TRAITS_half 16, short, ushort, -INFINITY, INFINITY
#define TRAITS_float 32, int, uint, -INFINITY, INFINITY
#define TRAITS_double 64, long, ulong, -INFINITY, INFINITY

#define TRAIT(select) APPLY(select, JOIN(TRAITS_, T))
#define APPLY(macro, arguments) macro(arguments)
#define SELECT_BITS(bits, s, u, least, greatest) bits
#define SELECT_S(bits, s, u, least, greatest) s
#define SELECT_U(bits, s, u, least, greatest) u
#define SELECT_MIN(bits, s, u, least, greatest) least
#define SELECT_MAX(bits, s, u, least, greatest) greatest

#define BITS TRAIT(SELECT_BITS)
#define S TRAIT(SELECT_S)
#define U TRAIT(SELECT_U)
#define T_MIN ((T)TRAIT(SELECT_MIN))
#define T_MAX ((T)TRAIT(SELECT_MAX))
#define SIGN_BIT ((U)1 << (BITS - 1))

// For #if, in which an undefined name is zero.
#define IS_FLOATING JOIN(IS_FLOATING_, T)
#define IS_FLOATING_half 1
#define IS_FLOATING_float 1
#define IS_FLOATING_double 1
#define IS_SIGNED_INTEGER JOIN(IS_SIGNED_, T)
#define IS_SIGNED_char 1
#define IS_SIGNED_short 1
#define IS_SIGNED_int 1
#define IS_SIGNED_long 1

#define VECTOR(width) JOIN(T, width)

HELPER U Bits(T x) { return __builtin_astype(x, U); }
HELPER T FromBits(U bits) { return __builtin_astype(bits, T); }

#endif
