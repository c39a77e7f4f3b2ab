#include "ocl_api/entry/memory_flags.h"

#include <algorithm>
#include <bit>

#include "ocl_api/entry/api.h"

namespace heddle::ocl {
namespace {

constexpr cl_mem_flags kDeviceAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags kHostAccess = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kHostPointer = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

}  // namespace

bool AreValidFlags(cl_mem_flags flags) {
  return (flags & ~(kDeviceAccess | kHostAccess | kHostPointer)) == 0 && std::popcount(flags & kDeviceAccess) <= 1 &&
         std::popcount(flags & kHostAccess) <= 1 &&
         ((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & kHostPointer) == CL_MEM_USE_HOST_PTR);
}

bool SuitsFlags(const void* host_ptr, cl_mem_flags flags) {
  return (host_ptr != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0);
}

bool IsValidAlignment(cl_uint alignment) { return std::popcount(alignment) <= 1 && alignment <= kMaxTypeAlignment; }

bool CanAllocate(const Context& context, uint64_t size) {
  return std::ranges::any_of(context.devices(),
                             [&](const Device* d) { return size <= d->info().max_allocation_bytes; });
}

cl_int InheritFlags(const MemObject& parent, cl_mem_flags& flags) {
  REQUIRE(AreValidFlags(flags) && (flags & kHostPointer) == 0, CL_INVALID_VALUE);
  for (const cl_mem_flags kind : {kDeviceAccess, kHostAccess, kHostPointer}) {
    const cl_mem_flags limit = parent.flags() & kind;
    const cl_mem_flags wanted = flags & kind;
    if (wanted == 0) flags |= limit;
    const bool is_unlimited = limit == 0 || limit == CL_MEM_READ_WRITE;
    REQUIRE(wanted == 0 || wanted == limit || wanted == CL_MEM_HOST_NO_ACCESS || is_unlimited, CL_INVALID_VALUE);
  }
  return CL_SUCCESS;
}

}  // namespace heddle::ocl
