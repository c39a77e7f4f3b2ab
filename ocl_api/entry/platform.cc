#include "ocl_api/entry/platform.h"

#include <algorithm>

#include "ocl_api/entry/api.h"
#include "ocl_api/entry/extensions.h"
#include "ocl_api/entry/identity.h"
#include "ocl_api/entry/info_reply.h"
#include "platform/os/clock.h"

namespace heddle::ocl {
namespace {

// A null platform means the only one that this library has.
bool IsOurs(cl_platform_id platform) { return platform == nullptr || Platform::From(platform) != nullptr; }

cl_int GetPlatformIds(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  REQUIRE(platforms != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE);
  if (platforms != nullptr) *platforms = Platform::Get().handle();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int GetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void* value, size_t* size_ret) {
  REQUIRE(IsOurs(platform), CL_INVALID_PLATFORM);
  const InfoReply reply(size, value, size_ret);
  switch (name) {
    case CL_PLATFORM_PROFILE:
      return reply.Text(kProfile);
    case CL_PLATFORM_VERSION:
      return reply.Text(ApiVersionText());
    case CL_PLATFORM_NUMERIC_VERSION:
      return reply.Value<cl_version>(kApiVersion);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return reply.Text("Heddle");
    case CL_PLATFORM_EXTENSIONS:
      return reply.Text(JoinNames(PlatformExtensions()));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return reply.Array(PlatformExtensions());
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return reply.Value<cl_ulong>(1);
    default:
      return CL_INVALID_VALUE;
  }
}

cl_int GetDeviceIds(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                    cl_uint* count) {
  REQUIRE(IsOurs(platform), CL_INVALID_PLATFORM);
  REQUIRE(devices != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE);
  std::vector<Device*> found;
  const cl_int error = FindDevicesOfType(type, found);
  if (devices != nullptr) std::copy_n(found.begin(), std::min<size_t>(capacity, found.size()), devices);
  if (count != nullptr) *count = found.size();
  return error;
}

// There are only root devices, which are not counted.
cl_int RetainOrReleaseDevice(cl_device_id device) {
  return Device::From(device) != nullptr ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int GetHostTimer(cl_device_id handle, cl_ulong* host_time) {
  RESOLVE(Device, device, handle);
  REQUIRE(host_time != nullptr, CL_INVALID_VALUE);
  *host_time = os::NowNanoseconds();
  return CL_SUCCESS;
}

// Every device reports its times on the host's clock.
cl_int GetDeviceAndHostTimer(cl_device_id handle, cl_ulong* device_time, cl_ulong* host_time) {
  PROPAGATE(GetHostTimer(handle, host_time));
  REQUIRE(device_time != nullptr, CL_INVALID_VALUE);
  *device_time = *host_time;
  return CL_SUCCESS;
}

// Unloading is a hint, and the compiler keeps little between builds.
cl_int UnloadCompiler() { return CL_SUCCESS; }

cl_int UnloadPlatformCompiler(cl_platform_id handle) {
  RESOLVE(Platform, platform, handle);
  return UnloadCompiler();
}

// Those that are core functions under another name.
ExtensionFunctions PromotedFunctions() {
  return {{"clCreateProgramWithILKHR", reinterpret_cast<void*>(dispatch_table.clCreateProgramWithIL)},
          {"clGetKernelSubGroupInfoKHR", reinterpret_cast<void*>(dispatch_table.clGetKernelSubGroupInfo)},
          {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(dispatch_table.clGetPlatformIDs)}};
}

Created<void*> FindExtensionFunction(const char* name) {
  REQUIRE(name != nullptr, CL_INVALID_VALUE);
  for (const auto list : {PromotedFunctions, KernelFunctions, LaunchFunctions, UsmFunctions}) {
    for (const ExtensionFunction& function : list()) {
      if (function.name == name) return function.address;
    }
  }
  return CL_INVALID_VALUE;
}

void* CL_API_CALL GetExtensionFunctionAddress(const char* name) {
  return kExport<FindExtensionFunction>(name, nullptr);
}

void* CL_API_CALL GetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* function) {
  return Platform::From(platform) != nullptr ? GetExtensionFunctionAddress(function) : nullptr;
}

}  // namespace

cl_int FindDevicesOfType(cl_device_type type, std::vector<Device*>& devices) {
  constexpr cl_device_type kKnown = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                    CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  REQUIRE(type == CL_DEVICE_TYPE_ALL || (type != 0 && (type & ~kKnown) == 0), CL_INVALID_DEVICE_TYPE);
  const std::span<Device* const> all = Platform::Get().devices();
  for (Device* device : all) {
    const cl_device_type answers_to = device->type() | (device == all.front() ? CL_DEVICE_TYPE_DEFAULT : 0);
    if ((answers_to & type) != 0) devices.push_back(device);
  }
  return devices.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

void AddPlatformEntries(cl_icd_dispatch& table) {
  table.clGetPlatformIDs = kExport<GetPlatformIds>;
  table.clGetPlatformInfo = kExport<GetPlatformInfo>;
  table.clGetDeviceIDs = kExport<GetDeviceIds>;
  table.clRetainDevice = table.clRetainDeviceEXT = kExport<RetainOrReleaseDevice>;
  table.clReleaseDevice = table.clReleaseDeviceEXT = kExport<RetainOrReleaseDevice>;
  table.clGetHostTimer = kExport<GetHostTimer>;
  table.clGetDeviceAndHostTimer = kExport<GetDeviceAndHostTimer>;
  table.clUnloadCompiler = kExport<UnloadCompiler>;
  table.clUnloadPlatformCompiler = kExport<UnloadPlatformCompiler>;
  table.clGetExtensionFunctionAddress = GetExtensionFunctionAddress;
  table.clGetExtensionFunctionAddressForPlatform = GetExtensionFunctionAddressForPlatform;
}

}  // namespace heddle::ocl
