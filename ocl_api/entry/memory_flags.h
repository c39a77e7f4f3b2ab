// The rules that buffers and images share for their flags, host pointer and size.
#pragma once

#include "ocl_api/core/mem_object.h"

namespace heddle::ocl {

bool AreValidFlags(cl_mem_flags flags);
bool SuitsFlags(const void* host_ptr, cl_mem_flags flags);
// Of an SVM or USM allocation.
bool IsValidAlignment(cl_uint alignment);
bool CanAllocate(const Context& context, uint64_t size);

// An object made from another takes each kind of access from it, or narrows it.
cl_int InheritFlags(const MemObject& parent, cl_mem_flags& flags);

}  // namespace heddle::ocl
