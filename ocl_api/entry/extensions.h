// What the platform and its devices offer beyond the core of OpenCL 3.0.
#pragma once

#include <CL/cl_ext.h>

#include <string>
#include <vector>

#include "ocl_api/core/platform.h"

// cl_khr_spirv_queries is newer than Debian's headers.
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR 0x12BB

namespace heddle::ocl {

// Those that every device has.
std::vector<cl_name_version> PlatformExtensions();
std::vector<cl_name_version> DeviceExtensions(const Device& device);
std::string JoinNames(const std::vector<cl_name_version>& extensions);

// What a SPIR-V module may declare. The strings last as long as the process.
struct SpirvSupport {
  std::vector<const char*> instruction_sets;
  std::vector<const char*> extensions;
  std::vector<cl_uint> capabilities;
};

SpirvSupport SpirvSupportOf(const TargetInfo& target);

}  // namespace heddle::ocl
