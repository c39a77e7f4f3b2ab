#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/target_info.h"

namespace heddle::hal {

enum class DeviceKind : uint8_t { kCpu, kGpu };

// In texels or layers. Software addresses texels with 32-bit integers and samples with floats, which is all that limits
// the defaults.
struct ImageLimits {
  uint64_t side = 65536;
  uint64_t side_3d = 65536;
  uint64_t layers = 65536;
  uint64_t buffer_texels = uint64_t{1} << 27;
};

// What a device says about itself. All that depends on the instruction set alone is in `target`.
struct DeviceInfo {
  TargetInfo target;
  DeviceKind kind = DeviceKind::kCpu;
  std::string name;
  std::string vendor;
  uint32_t vendor_id = 0;  // PCI's.
  std::array<uint8_t, 16> uuid{};
  uint32_t compute_units = 1;
  uint32_t clock_mhz = 0;
  Extent max_local_size = {1, 1, 1};
  uint32_t preferred_group_multiple = 1;

  uint64_t memory_bytes = 0;
  uint64_t max_allocation_bytes = 0;
  uint64_t cache_bytes = 0;
  uint32_t cache_line_bytes = 0;
  bool shares_host_memory = false;
  bool shares_host_addresses = false;  // Kernels and Work can use any pointer of the host's as it is.
  bool moves_memory = false;  // Kernels see other addresses than Memory::address, and others from launch to launch.
  bool has_dedicated_local_memory = false;
  bool has_error_correction = false;
  bool flushes_float_denormals = false;
  ImageLimits image_limits;
};

}  // namespace heddle::hal
