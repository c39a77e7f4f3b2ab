#include "check.cl"

#define CHECK_COLLECTIVES(name, operation, identity) \
  CHECK(work_group_reduce_##name(x) == FOLD(operation, identity, 0, ITEMS, true)); \
  CHECK(work_group_scan_inclusive_##name(x) == FOLD(operation, identity, 0, ITEM + 1, true)); \
  CHECK(work_group_scan_exclusive_##name(x) == FOLD(operation, identity, 0, ITEM, true))

TEST(collectives) {
  BEGIN;
  local int own;
  if (ITEM == 0) own = 42;
  const T x = ValueOf(ITEM);
  CHECK_COLLECTIVES(add, ADD, 0);
  CHECK_COLLECTIVES(min, min, GREATEST);
  CHECK(work_group_reduce_max(x) == FOLD(max, LEAST, 0, ITEMS, true));
  CHECK(work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1, get_local_size(2) - 1) == ValueOf(ITEMS - 1));
  CHECK(!work_group_all(ITEM != 17) == (ITEMS > 17));
  CHECK(!work_group_any(ITEM == 30 ? -1 : 0) == (ITEMS <= 30));
  CHECK(own == 42);
}

TEST(async_copies) {
  BEGIN;
  local JOIN(T, 3) tile[5];
  global JOIN(T, 3)* rows = (global JOIN(T, 3)*)memory + GROUP * 20;
  for (uint i = ITEM; i < 5; i += ITEMS) rows[2 * i] = ValueOf(i);
  barrier(CLK_GLOBAL_MEM_FENCE);
  prefetch(rows, 10);
  event_t events[2] = {async_work_group_strided_copy(tile, rows, 5, 2, 0)};
  wait_group_events(1, events);
  CHECK(tile[ITEM % 5].z == ValueOf(ITEM % 5));
  events[0] = async_work_group_copy(rows + 10, tile, 5, 0);
  events[1] = async_work_group_strided_copy(rows + 15, tile, 2, 3, events[0]);
  wait_group_events(2, events);
  CHECK(rows[14].x == ValueOf(4) && rows[18].y == ValueOf(1) && rows[16].y == 0);
}

TEST(ids) {
  BEGIN;
  const uint dimension = ITEM % 5;
  if (dimension < 3) {
    CHECK(get_global_id(dimension) == get_group_id(dimension) * get_enqueued_local_size(dimension) + get_local_id(dimension) + get_global_offset(dimension));
    CHECK(get_global_size(dimension) == get_num_groups(dimension) * get_local_size(dimension));
  } else {
    CHECK(get_global_id(dimension) + get_local_id(dimension) + get_group_id(dimension) + get_global_offset(dimension) == 0);
    CHECK(get_global_size(dimension) * get_local_size(dimension) * get_num_groups(dimension) == 1);
  }
  CHECK(get_work_dim() == 3);
}

__attribute__((noinline)) int SpaceOf(T* p) { return !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p); }

TEST(generic_pointers) {
  BEGIN;
  local T shared[256];
  T own = 0;
  global T* outside = (global T*)memory + get_global_linear_id();
  T* volatile pointers[] = {outside, shared + ITEM, &own, (local T*)0};
  T* p = (T*)(uintptr_t)pointers[ITEM % 4];
  CHECK(SpaceOf(p) == (1 << ITEM % 4) % 8);
  CHECK((p == 0) == (ITEM % 4 == 3) && (p == shared + ITEM) == (ITEM % 4 == 1));
  if (!p) return;
  *p = 7;
  CHECK((ITEM % 4 == 0 ? *outside : ITEM % 4 == 1 ? *to_local(p) + shared[ITEM] - 7 : own) == 7);
}
