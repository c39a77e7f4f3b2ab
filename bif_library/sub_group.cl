// The sub-group functions that do not depend on a type: ids, barriers, votes and ballots.
#include "bif_library/library.h"
#include "bif_library/primitives.h"

BUILTIN uint get_sub_group_local_id(void) { return LANE; }
BUILTIN uint get_sub_group_id(void) { return __heddle_sub_group_id(); }
BUILTIN uint get_max_sub_group_size(void) { return LANES; }
BUILTIN uint get_num_sub_groups(void) { return (WorkGroupItems() + LANES - 1) / LANES; }

BUILTIN uint get_enqueued_num_sub_groups(void) {
  const uint items = get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
  return (items + LANES - 1) / LANES;
}

BUILTIN uint get_sub_group_size(void) {
  // The first test makes the size a constant wherever the work-group's is known.
  return WorkGroupItems() % LANES == 0 ? LANES : min(LANES, WorkGroupItems() - get_sub_group_id() * LANES);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { __heddle_sub_group_barrier(flags); }

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope != memory_scope_sub_group) __atomic_thread_fence(__ATOMIC_ACQ_REL);
  __heddle_sub_group_barrier(flags);
}

BUILTIN int sub_group_all(int predicate) { return __heddle_ballot(!predicate) == 0; }
BUILTIN int sub_group_any(int predicate) { return __heddle_ballot(predicate) != 0; }
BUILTIN int sub_group_non_uniform_all(int predicate) { return sub_group_all(predicate); }
BUILTIN int sub_group_non_uniform_any(int predicate) { return sub_group_any(predicate); }
BUILTIN int sub_group_elect(void) { return LANE == ctz(__heddle_ballot(1)); }

// A ballot fits the first element of its uint4.
HELPER uint4 Ballot(uint lanes) { return (uint4)(lanes, 0, 0, 0); }
HELPER uint Existing(void) { return UINT_MAX >> (MAX_LANES - get_sub_group_size()); }
HELPER uint Possible(void) { return UINT_MAX >> (MAX_LANES - get_max_sub_group_size()); }
HELPER uint Below(void) { return (1u << LANE) - 1; }
HELPER uint UpToHere(void) { return (2u << LANE) - 1; }

BUILTIN uint4 get_sub_group_eq_mask(void) { return Ballot(1u << LANE); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return Ballot(Below()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return Ballot(UpToHere()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return Ballot(Existing() & ~UpToHere()); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return Ballot(Existing() & ~Below()); }

BUILTIN uint4 sub_group_ballot(int predicate) { return Ballot(__heddle_ballot(predicate)); }
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return ballot.x >> LANE & 1; }
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint lane) { return ballot.x >> lane & 1; }
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return popcount(ballot.x & Possible()); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) { return popcount(ballot.x & UpToHere()); }
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) { return popcount(ballot.x & Below()); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return ctz(ballot.x & Possible()); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return MAX_LANES - 1 - clz(ballot.x & Possible()); }
