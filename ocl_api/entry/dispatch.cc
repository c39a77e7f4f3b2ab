#include "ocl_api/entry/dispatch.h"

#include "ocl_api/entry/api.h"

namespace heddle::ocl {

const cl_icd_dispatch& StartRuntime(Platform::DeviceFinder find_devices) {
  Platform::Create(find_devices);
  for (const auto add : {AddPlatformEntries, AddDeviceInfoEntries, AddContextEntries, AddQueueEntries, AddEventEntries,
                         AddMemObjectEntries, AddImageEntries, AddSamplerEntries, AddBufferTransferEntries,
                         AddImageTransferEntries, AddSvmEntries, AddProgramEntries, AddProgramInfoEntries,
                         AddKernelEntries, AddKernelInfoEntries, AddLaunchEntries, AddUnsupportedEntries}) {
    add(dispatch_table);
  }
  return dispatch_table;
}

}  // namespace heddle::ocl
