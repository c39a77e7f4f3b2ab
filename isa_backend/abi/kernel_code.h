#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "isa_backend/abi/kernel_abi.h"

namespace heddle {

// Below this size, every offset into a buffer fits 31 bits with room for a displacement.
inline constexpr uint64_t kSmallBufferBytes = (uint64_t{1} << 31) - (uint64_t{1} << 26);
// Below this, global ids and sizes fit 31 bits with room for rounding up.
inline constexpr uint64_t kSmallGridLimit = (uint64_t{1} << 31) - (uint64_t{1} << 16);

// What a variant of a kernel may take for granted about its launches. The default assumes nothing.
// No assumption changes a result.
struct LaunchAssumptions {
  std::optional<Extent> local_size;  // Left empty for kernels that do not observe groups.
  std::optional<Extent> global_size;
  Extent global_size_multiple = {1, 1, 1};  // Powers of two that divide the global size.
  uint32_t work_dim = 0;                    // Zero if unknown.
  bool zero_offset = false;
  bool small_grid = false;        // Offset plus size is below kSmallGridLimit in every dimension.
  bool small_buffers = false;     // Every buffer argument is smaller than kSmallBufferBytes.
  bool whole_buffers = false;     // Each points to the start of its memory, at a multiple of kMaxTypeAlignment.
  bool disjoint_buffers = false;  // No two buffer arguments overlap.
  bool hardware_images = false;   // There are image arguments, and the device's own samplers and ports take them all.
  std::vector<std::pair<uint32_t, uint64_t>> integer_arguments;  // Index and zero-extended value, by rising index.
  // Likewise, with the packed TexelFormat of an image argument or the bits of a sampler argument.
  std::vector<std::pair<uint32_t, uint32_t>> formats_and_samplers;
  // A guess that the code must not rely on: the global size, where its rows are too short to fill a GPU's threads.
  std::optional<Extent> likely_size;
  // Not a fact, but which of TargetInfo::tunings to use. A back end answers NotFound for one that does not apply.
  uint32_t tuning = 0;
  // Nor is this. Such code serves only the regions of ranges with non-uniform groups; see implicit_arguments.h.
  bool is_region = false;

  bool operator==(const LaunchAssumptions&) const = default;
};

// One variant of one kernel, ready for a device to load.
struct KernelCode {
  // x86: a relocatable ELF object (cpu_entry.h). Intel: a GenKernel (gen_kernel.h). NVIDIA: PTX (cuda_entry.h).
  std::string image;
  uint32_t simd_width = 1;

  // The block of work-items that the code runs as a unit, where that is not the work-group. The last block in each
  // dimension may be partial.
  std::optional<Extent> tile;

  // A running unit needs private_bytes, plus private_bytes_per_item for each of its work-items after rounding
  // the first dimension up to a multiple of simd_width.
  uint64_t private_bytes = 0;
  uint64_t private_bytes_per_item = 0;

  // NVIDIA only; see cuda_entry.h.
  uint32_t threads_per_unit = 0;
  uint32_t max_units_per_block = 1;

  bool operator==(const KernelCode&) const = default;
};

}  // namespace heddle
