#include "check.cl"

#define LANE (ITEM % SUB_GROUP_SIZE)
#define FIRST (ITEM - LANE)
#define SIZE min((uint)SUB_GROUP_SIZE, ITEMS - FIRST)

TEST(ids_and_votes) {
  BEGIN;
  CHECK(get_sub_group_local_id() == LANE && get_sub_group_id() == ITEM / SUB_GROUP_SIZE);
  CHECK(get_sub_group_size() == SIZE && get_max_sub_group_size() == SUB_GROUP_SIZE);
  CHECK(get_num_sub_groups() == (ITEMS + SUB_GROUP_SIZE - 1) / SUB_GROUP_SIZE);
  CHECK(sub_group_all(LANE < 3) == (SIZE <= 3));
  CHECK(sub_group_any(LANE == 4) == (SIZE > 4));

  const uint existing = (1ul << SIZE) - 1;
  const uint4 odd = sub_group_ballot(LANE % 2);
  CHECK(all(odd == (uint4)(0xaaaaaaaa & existing, 0, 0, 0)));
  CHECK(sub_group_inverse_ballot(odd) == LANE % 2 && sub_group_ballot_bit_extract(odd, 0) == 0);
  CHECK(sub_group_ballot_bit_count((uint4)(-1)) == get_max_sub_group_size());
  CHECK(sub_group_ballot_find_msb((uint4)(-1)) == get_max_sub_group_size() - 1);
  CHECK(sub_group_ballot_inclusive_scan(odd) == (LANE + 1) / 2 && sub_group_ballot_exclusive_scan(odd) == LANE / 2);
  CHECK(SIZE == 1 || sub_group_ballot_find_lsb(odd) == 1);
  CHECK(get_sub_group_eq_mask().x == 1u << LANE && get_sub_group_lt_mask().x == (1u << LANE) - 1);
  CHECK((get_sub_group_le_mask() ^ get_sub_group_gt_mask()).x == existing);
  CHECK((get_sub_group_lt_mask() ^ get_sub_group_ge_mask()).x == existing);
  if (LANE >= 2) {
    CHECK(sub_group_elect() == (LANE == 2));
    CHECK(sub_group_broadcast_first(ValueOf(ITEM)) == ValueOf(FIRST + 2));
    CHECK(sub_group_non_uniform_all_equal((T)(LANE > 1)));
    CHECK(sub_group_non_uniform_all_equal((T)LANE) == (SIZE == 3));
    CHECK(sub_group_non_uniform_reduce_logical_xor((int)LANE) == SIZE % 2);
    CHECK(sub_group_non_uniform_scan_exclusive_logical_and(LANE == 3 ? 0 : 6) == (LANE <= 3));
  }
}

// Only where the source lane exists.
#define CHECK_FROM(lane, call) \
  { \
    const T actual = call; \
    CHECK((lane) >= SIZE || actual == ValueOf(FIRST + (lane))); \
  }

TEST(shuffles) {
  BEGIN;
  const T x = ValueOf(ITEM);
  const uint scattered = (LANE * 5 + 3) % SUB_GROUP_SIZE;
  CHECK_FROM(SIZE - 1, sub_group_broadcast(x, SIZE - 1));
  CHECK_FROM(scattered, sub_group_shuffle(x, scattered));
  CHECK_FROM(scattered, intel_sub_group_shuffle((JOIN(T, 3))(1, x, 2), scattered).y);
  CHECK_FROM(LANE ^ 5, sub_group_shuffle_xor(x, 5));
  CHECK_FROM(LANE ^ 2, intel_sub_group_shuffle_xor(x, 2));
  CHECK_FROM(LANE + 3, sub_group_shuffle_down(x, 3));
  CHECK_FROM(LANE - 3, sub_group_shuffle_up(x, 3));
  if (SIZE < SUB_GROUP_SIZE) return;
  CHECK_FROM((LANE - 3) % SIZE, sub_group_rotate(x, -3));
  CHECK_FROM(LANE / 4 * 4 + (LANE + 1) % 4, sub_group_clustered_rotate(x, 1, 4));
  CHECK(intel_sub_group_shuffle_down(x, ValueOf(ITEM + SIZE), scattered) == ValueOf(ITEM + scattered));
  CHECK(intel_sub_group_shuffle_up(ValueOf(ITEM - SIZE), x, scattered) == ValueOf(ITEM - scattered));
}

#define CHECK_COLLECTIVES(prefix, name, operation, identity, included) \
  CHECK(prefix##_reduce_##name(x) == FOLD(operation, identity, FIRST, FIRST + SIZE, included)); \
  CHECK(prefix##_scan_inclusive_##name(x) == FOLD(operation, identity, FIRST, ITEM + 1, included)); \
  CHECK(prefix##_scan_exclusive_##name(x) == FOLD(operation, identity, FIRST, ITEM, included))

TEST(reductions_and_scans) {
  BEGIN;
  const T x = ValueOf(ITEM);
  CHECK_COLLECTIVES(sub_group, add, ADD, 0, true);
  CHECK_COLLECTIVES(sub_group, min, min, GREATEST, true);
  CHECK_COLLECTIVES(sub_group, max, max, LEAST, true);
}

TEST(reductions_and_scans_of_active_lanes) {
  BEGIN;
  const T x = ValueOf(ITEM);
  if (ITEM % 3 == 0) return;
  CHECK_COLLECTIVES(sub_group_non_uniform, add, ADD, 0, i % 3 != 0);
  CHECK_COLLECTIVES(sub_group_non_uniform, max, max, LEAST, i % 3 != 0);
  CHECK(sub_group_clustered_reduce_min(x, 4) == FOLD(min, GREATEST, FIRST, FIRST + SIZE, i % 3 && i / 4 == ITEM / 4));
  CHECK(sub_group_non_uniform_scan_exclusive_mul(LANE < 4 ? (T)2 : (T)1) ==
        1 << popcount(sub_group_ballot(LANE < 4).x & get_sub_group_lt_mask().x));
}

#define CHECK_BLOCKS(Element, suffix, width) \
  { \
    global Element* p = (global Element*)block; \
    for (uint i = LANE; i < width * SIZE; i += SIZE) p[i] = i; \
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE); \
    const Element##width data = intel_sub_group_block_read##suffix##width(p); \
    CHECK(data.s0 == LANE && data[width - 1] == (Element)(LANE + (width - 1) * SIZE)); \
    intel_sub_group_block_write##suffix##width(p, data + (Element)1); \
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE); \
    CHECK(p[width * LANE + 1] == (Element)(width * LANE + 2)); \
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE); \
  }

TEST(blocks) {
  BEGIN;
  if (SIZE < SUB_GROUP_SIZE) return;
  global ulong* block = memory + (GROUP * ITEMS + FIRST) * 4;
  CHECK_BLOCKS(uint, , 2);
  CHECK_BLOCKS(uint, _ui, 8);
  CHECK_BLOCKS(uchar, _uc, 16);
  CHECK_BLOCKS(ushort, _us, 4);
  CHECK_BLOCKS(ulong, _ul, 4);
}

#ifdef cl_khr_subgroups
// The last sub-group goes first, and the barrier must hold it until every other has had its turn.
TEST(waiting_for_each_other) {
  BEGIN;
  local atomic_uint turns;
  if (ITEM == 0) atomic_init(&turns, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint turn = get_num_sub_groups() - 1 - get_sub_group_id();
  if (LANE == 0) {
    while (atomic_load_explicit(&turns, memory_order_acquire, memory_scope_work_group) != turn) {}
    atomic_store_explicit(&turns, turn + 1, memory_order_release, memory_scope_work_group);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(atomic_load_explicit(&turns, memory_order_relaxed, memory_scope_work_group) == get_num_sub_groups());
}

// One loop both waits and retries.
TEST(waiting_to_swap) {
  BEGIN;
  local uint turns;
  if (ITEM == 0) turns = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint turn = get_num_sub_groups() - 1 - get_sub_group_id();
  if (LANE == 0) {
    uint seen;
    do {
      seen = atomic_or(&turns, 0);
    } while (atomic_cmpxchg(&turns, seen, seen + (seen == turn)) != seen || seen != turn);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(turns == get_num_sub_groups());
}
#endif
