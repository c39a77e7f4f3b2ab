#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/abi/gen_kernel.h"
#include "ocl_api/devices/gen/gpu.h"
#include "ocl_api/hal/device.h"

namespace heddle::intel {

struct LoadedKernel final : hal::Kernel {
  static absl::StatusOr<std::unique_ptr<LoadedKernel>> Load(Gpu& gpu, const KernelAbi& abi, const KernelCode& code);

  std::unique_ptr<Gpu::Object> object;  // The instructions, and then the constants.
  uint64_t constants_address = 0;
  // Where relocations are needed: of the pointers among the constants.
  std::vector<drm_i915_gem_relocation_entry> relocations;

  GenKernel needs;  // Without the instructions and the constants.
  uint32_t simd_width = 0;
  std::optional<Extent> tile;
  bool keeps_to_surfaces = false;  // Worked out only where buffers are compressed.
  uint32_t scratch_bytes = 0;      // For each thread: zero, or a result of RoundScratchBytes.

  std::vector<KernelArgument> arguments;
  std::vector<uint32_t> pointer_offsets;  // In the argument block.
};

}  // namespace heddle::intel
