// What the self-checking kernels share. The build options define T and SUB_GROUP_SIZE.
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// A work-item leaves -1 if it ran and found nothing wrong, else the line of a check that failed.
#define TEST(name) \
  __attribute__((intel_reqd_sub_group_size(SUB_GROUP_SIZE))) kernel void name(global int* verdicts, global ulong* memory)
#define BEGIN verdicts[get_global_linear_id()] = -1
#define CHECK(condition) verdicts[get_global_linear_id()] = (condition) ? verdicts[get_global_linear_id()] : __LINE__

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

#define ITEM ((uint)get_local_linear_id())
#define ITEMS ((uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)))
#define GROUP ((uint)((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)))

// Any work-item can work out another's value. Sums of them are exact in every type, and fill both halves of a long.
T ValueOf(uint item) {
  const int small = (int)((item + GROUP * 77) * 2654435761u >> 28) - 5;
  return sizeof(T) == 8 ? (T)(small * 0x100000001L) : (T)small;
}

#define ADD(a, b) (T)((a) + (b))

// Combines the values of the work-items i in [first, end) for which `included` holds.
#define FOLD(operation, start, first, end, included) \
  ({ \
    T folded = start; \
    for (uint i = first; i < end; ++i) folded = (included) ? operation(folded, ValueOf(i)) : folded; \
    folded; \
  })

#define IS_FLOATING ((T)0.5f != 0)
#define GREATEST (IS_FLOATING ? (T)INFINITY : (T)((T)-1 < 0 ? LONG_MAX >> (64 - 8 * sizeof(T)) : -1))
#define LEAST (IS_FLOATING ? (T)-INFINITY : (T)((T)-1 < 0 ? LONG_MIN >> (64 - 8 * sizeof(T)) : 0))
