#pragma once

#include "isa_backend/abi/kernel_abi.h"
#include "ocl_api/hal/device_info.h"

namespace heddle::ocl {

// A work-group size for a launch that names none. It divides `global_size`, unless the kernel allows otherwise and only
// tiny groups would.
Extent ChooseLocalSize(const hal::DeviceInfo& device, const KernelAbi& kernel, const Extent& global_size);

}  // namespace heddle::ocl
