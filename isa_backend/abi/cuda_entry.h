// On NVIDIA GPUs, KernelCode::image is PTX with one .entry. It has two parameters, both by value: the argument block,
// and a CudaGridSlice.
//
// The range is cut into units: KernelCode::tile if that is set, else work-groups. If KernelCode::threads_per_unit is
// zero, a CUDA block is a work-group. Otherwise it has that many threads in x, and in y has a power of two, at most
// KernelCode::max_units_per_block, of units that follow one another in dimension 0. Dynamic shared memory holds the
// local memory of each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "isa_backend/abi/kernel_abi.h"

namespace heddle {

// In blocks. The same for every compute capability from 3.0.
inline constexpr Extent kMaxCudaGrid = {INT32_MAX, 65535, 65535};

struct CudaGridSlice {
  // A range with more blocks than a grid has room for runs as several grids, so a block's index is this plus %ctaid.
  Extent first_block = {0, 0, 0};
  uint64_t local_memory_pitch = 0;  // From one unit of a block to the next.
};

// Profilers show this name. PTX has reserved words and few characters, where SPIR-V allows any name.
inline std::string CudaEntryName(std::string kernel_name) {
  std::ranges::replace_if(kernel_name, [](char c) { return !absl::ascii_isalnum(c) && c != '$'; }, '_');
  return "cl_" + kernel_name;
}

}  // namespace heddle
