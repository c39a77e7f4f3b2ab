// On NVIDIA GPUs, KernelCode::image is PTX with one .entry, named as the kernel. It has two parameters, both by value:
// the argument block, and a CudaGridSlice.
//
// A CUDA block runs one unit: KernelCode::tile if that is set, else a work-group. The entry's .maxntid or .reqntid has
// to admit every unit that the variant's assumptions do. Dynamic shared memory is the group's local memory.
#pragma once

#include "isa_backend/abi/kernel_abi.h"

namespace heddle {

// A range with more units than CUDA's grid has room for runs as several grids, so a unit's index is this plus %ctaid.
struct CudaGridSlice {
  Extent first_unit = {0, 0, 0};
};

}  // namespace heddle
