// The optional features that no device has, each answering as the specification says.

#include <tuple>
#include <type_traits>

#include "ocl_api/core/kernel.h"
#include "ocl_api/core/mem_object.h"
#include "ocl_api/core/queue.h"
#include "ocl_api/entry/api.h"

namespace heddle::ocl {
namespace {

// Passes a handle of any other type.
template <typename Type>
cl_int CheckHandleAs(auto handle) {
  if constexpr (std::is_same_v<decltype(handle), typename Type::Handle>) {
    return Type::From(handle) != nullptr ? CL_SUCCESS : Type::kInvalidHandle;
  }
  return CL_SUCCESS;
}

template <cl_int kError, typename Result, typename First, typename... Rest>
Result CL_API_CALL Refusal([[maybe_unused]] First first, [[maybe_unused]] Rest... rest) {
  cl_int error = kError;
  for (const cl_int check :
       {CheckHandleAs<Device>(first), CheckHandleAs<Context>(first), CheckHandleAs<Queue>(first),
        CheckHandleAs<MemObject>(first), CheckHandleAs<Program>(first), CheckHandleAs<Kernel>(first)}) {
    if (check != CL_SUCCESS) error = check;
  }
  if constexpr (std::is_same_v<Result, cl_int>) {
    return error;
  } else {
    cl_int* const errcode_ret = std::get<sizeof...(Rest) - 1>(std::tuple(rest...));
    if (errcode_ret != nullptr) *errcode_ret = error;
    return nullptr;
  }
}

template <cl_int kError, typename Result, typename... Parameters>
void Fill(Result(CL_API_CALL*& slot)(Parameters...)) {
  slot = Refusal<kError, Result, Parameters...>;
}

// Direct3D's slots have no type here. A function that takes nothing can ignore any parameters.
template <cl_int kError>
void Fill(void*& slot) {
  slot = reinterpret_cast<void*>(+[] { return kError; });
}

template <cl_int kError>
void Refuse(auto&... slots) {
  (Fill<kError>(slots), ...);
}

void RefuseOtherCoreFeatures(cl_icd_dispatch& t) {
  Refuse<CL_INVALID_OPERATION>(t.clCreatePipe, t.clSetDefaultDeviceCommandQueue, t.clSetCommandQueueProperty,
                               t.clEnqueueNativeKernel, t.clSetProgramReleaseCallback);
  Refuse<CL_INVALID_MEM_OBJECT>(t.clGetPipeInfo);
  Refuse<CL_INVALID_VALUE>(t.clCreateSubDevices, t.clCreateSubDevicesEXT);
}

void RefuseGraphicsSharing(cl_icd_dispatch& t) {
  Refuse<CL_INVALID_CONTEXT>(t.clCreateFromGLBuffer, t.clCreateFromGLTexture, t.clCreateFromGLTexture2D,
                             t.clCreateFromGLTexture3D, t.clCreateFromGLRenderbuffer, t.clCreateEventFromGLsyncKHR,
                             t.clEnqueueAcquireGLObjects, t.clEnqueueReleaseGLObjects);
  Refuse<CL_INVALID_GL_OBJECT>(t.clGetGLObjectInfo, t.clGetGLTextureInfo);
  Refuse<CL_INVALID_OPERATION>(
      t.clGetGLContextInfoKHR, t.clCreateFromEGLImageKHR, t.clCreateEventFromEGLSyncKHR,
      t.clEnqueueAcquireEGLObjectsKHR, t.clEnqueueReleaseEGLObjectsKHR, t.clGetDeviceIDsFromD3D10KHR,
      t.clEnqueueAcquireD3D10ObjectsKHR, t.clEnqueueReleaseD3D10ObjectsKHR, t.clGetDeviceIDsFromD3D11KHR,
      t.clEnqueueAcquireD3D11ObjectsKHR, t.clEnqueueReleaseD3D11ObjectsKHR, t.clGetDeviceIDsFromDX9MediaAdapterKHR,
      t.clEnqueueAcquireDX9MediaSurfacesKHR, t.clEnqueueReleaseDX9MediaSurfacesKHR);
  for (void** slot : {&t.clCreateFromD3D10BufferKHR, &t.clCreateFromD3D10Texture2DKHR, &t.clCreateFromD3D10Texture3DKHR,
                      &t.clCreateFromD3D11BufferKHR, &t.clCreateFromD3D11Texture2DKHR, &t.clCreateFromD3D11Texture3DKHR,
                      &t.clCreateFromDX9MediaSurfaceKHR}) {
    *slot = reinterpret_cast<void*>(+[]() -> cl_mem { return nullptr; });
  }
}

}  // namespace

void AddUnsupportedEntries(cl_icd_dispatch& table) {
  RefuseOtherCoreFeatures(table);
  RefuseGraphicsSharing(table);
}

}  // namespace heddle::ocl
