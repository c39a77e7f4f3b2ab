// The library's only exported symbols. Everything else is reached through the dispatch table.

#include <CL/cl_icd.h>

#include "ocl_api/entry/dispatch.h"
#include "ocl_api/icd/find_devices.h"

namespace {

const cl_icd_dispatch& Runtime() {
  static const cl_icd_dispatch& table = heddle::ocl::StartRuntime(heddle::ocl::FindDevices);
  return table;
}

}  // namespace

cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms) {
  return Runtime().clGetPlatformIDs(num_entries, platforms, num_platforms);
}

cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                                     void* param_value, size_t* param_value_size_ret) {
  return Runtime().clGetPlatformInfo(platform, param_name, param_value_size, param_value, param_value_size_ret);
}

void* CL_API_CALL clGetExtensionFunctionAddress(const char* func_name) {
  return Runtime().clGetExtensionFunctionAddress(func_name);
}

void* CL_API_CALL clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* func_name) {
  return Runtime().clGetExtensionFunctionAddressForPlatform(platform, func_name);
}
