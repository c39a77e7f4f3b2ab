#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle {

// The one function that a CPU kernel object defines. It runs units [first, end) of a launch, numbered with the first
// dimension fastest. A unit is KernelCode::tile if that is set, else a work-group, so a dimension has
// ceil(global size / unit size) of them.
//
// `local_memory` and `private_memory` belong to the calling thread, are aligned to kMaxTypeAlignment and may hold
// anything. The code expects the default floating-point environment, and imports only memcpy, memmove, memset
// and the conversions between half and float.
using CpuEntry = void (*)(const std::byte* argument_block, std::byte* local_memory, std::byte* private_memory,
                          uint64_t first, uint64_t end);

inline constexpr char kCpuEntryName[] = "heddle_run_units";

}  // namespace heddle
