// The operations that back ends lower. isa_backend/ir/primitives.h describes them.
#pragma once

ulong __heddle_global_id(uint dimension);
ulong __heddle_local_id(uint dimension);
ulong __heddle_group_id(uint dimension);
ulong __heddle_global_offset(uint dimension);
ulong __heddle_global_size(uint dimension);
ulong __heddle_local_size(uint dimension);
ulong __heddle_num_groups(uint dimension);
ulong __heddle_enqueued_local_size(uint dimension);
uint __heddle_work_dim(void);
uint __heddle_max_sub_group_size(void);
uint __heddle_sub_group_local_id(void);
uint __heddle_sub_group_id(void);
uint __heddle_shuffle(uint value, uint lane);
uint __heddle_ballot(uint predicate);
void __heddle_barrier(uint flags);
void __heddle_sub_group_barrier(uint flags);
global uchar* __heddle_printf_buffer(void);

#define LANE __heddle_sub_group_local_id()
#define LANES __heddle_max_sub_group_size()
// The widest sub-group of any target, and the width of a ballot.
#define MAX_LANES 32

HELPER uint WorkGroupItems(void) { return __heddle_local_size(0) * __heddle_local_size(1) * __heddle_local_size(2); }
