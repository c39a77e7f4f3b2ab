#include "check.cl"

// Each work-item applies `operation` to p, which starts at `start`.
#define CHECK_TOTAL(start, operation, expected) \
  if (ITEM == 0) *p = start; \
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \
  operation; \
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \
  CHECK(*p == (T)(expected)); \
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define XOR(a, b) ((a) ^ (b))

#define CHECK_OLD_ATOMICS \
  const T x = ValueOf(ITEM); \
  CHECK_TOTAL(3, atom_add(p, x), FOLD(ADD, 3, 0, ITEMS, true)); \
  CHECK_TOTAL(0, atom_min(p, x), FOLD(min, 0, 0, ITEMS, true)); \
  CHECK_TOTAL(0, atom_max(p, x), FOLD(max, 0, 0, ITEMS, true)); \
  CHECK_TOTAL(0, atom_xor(p, x), FOLD(XOR, 0, 0, ITEMS, true)); \
  T old; \
  CHECK_TOTAL(0, old = atom_inc(p), ITEMS); \
  CHECK(work_group_reduce_add(old) == ITEMS * (ITEMS - 1) / 2); \
  CHECK_TOTAL(-1, old = atom_cmpxchg(p, (T)-1, (T)9), 9); \
  CHECK(work_group_reduce_add((int)(old == (T)-1)) == 1)

TEST(old_local_atomics) {
  BEGIN;
  local T word;
  local T* p = &word;
  CHECK_OLD_ATOMICS;
}

TEST(old_global_atomics) {
  BEGIN;
  global T* p = (global T*)memory + GROUP;
  CHECK_OLD_ATOMICS;
}

TEST(each_returns_the_old_value) {
  BEGIN;
  global T* p = (global T*)memory + get_global_linear_id();
  CHECK(atom_xchg(p, (T)12) == 0 && atom_sub(p, (T)2) == 12 && atom_dec(p) == 10);
  CHECK(atom_or(p, (T)3) == 9 && atom_and(p, (T)6) == 11 && *p == 2);

  JOIN(atomic_, T)* atomic = (JOIN(atomic_, T)*)p;
#ifdef __SPIRV__
  const memory_order order = memory_order_seq_cst;  // Clang emits SPIR-V only for a constant one.
#else
  const memory_order order = ITEM % 2 ? memory_order_relaxed : memory_order_seq_cst;
#endif
  atomic_init(atomic, (T)4);
  CHECK(atomic_exchange_explicit(atomic, (T)5, order) == 4 && atomic_fetch_max(atomic, (T)8) == 5);
  T expected = 1;
  CHECK(!atomic_compare_exchange_strong(atomic, &expected, (T)2) && expected == 8);
  atomic_store_explicit(atomic, (T)0, memory_order_release, memory_scope_device);
  CHECK(!atomic_flag_test_and_set((atomic_flag*)p) && atomic_flag_test_and_set((atomic_flag*)p));
  atomic_flag_clear((atomic_flag*)p);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, memory_scope_device);
  CHECK(atomic_load_explicit(atomic, memory_order_acquire) == 0);
}

#ifdef cl_khr_int64_base_atomics
TEST(compare_exchange_loop) {
  BEGIN;
  local double sum;
  local double* p = &sum;
  double seen = 0;
  CHECK_TOTAL(0, while (!atomic_compare_exchange_weak((atomic_double*)p, &seen, seen + 2)), 2 * ITEMS);
}
#endif
