#include "ocl_api/core/kernel.h"

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "ocl_api/core/sampler.h"
#include "ocl_api/entry/api.h"

namespace heddle::ocl {
namespace {

Created<cl_kernel> CreateKernel(cl_program handle, const char* name) {
  RESOLVE(Program, program, handle);
  const Program::Executables executables = program.Pin();
  REQUIRE(!executables->empty(), CL_INVALID_PROGRAM_EXECUTABLE);
  REQUIRE(name != nullptr, CL_INVALID_VALUE);
  const absl::StatusOr<std::shared_ptr<Kernel>> kernel = Kernel::Create(program, executables, name);
  REQUIRE(kernel.ok(), absl::IsNotFound(kernel.status()) ? CL_INVALID_KERNEL_NAME : CL_INVALID_KERNEL_DEFINITION);
  return (*kernel)->Retain();
}

cl_int CreateKernelsInProgram(cl_program handle, cl_uint capacity, cl_kernel* handles, cl_uint* count) {
  RESOLVE(Program, program, handle);
  const Program::Executables executables = program.Pin();
  REQUIRE(!executables->empty(), CL_INVALID_PROGRAM_EXECUTABLE);
  std::vector<std::shared_ptr<Kernel>> kernels;
  for (const KernelAbi& abi : executables->front()->binary().kernels) {
    // The specification leaves out kernels that differ between devices.
    if (auto kernel = Kernel::Create(program, executables, abi.name); kernel.ok())
      kernels.push_back(*std::move(kernel));
  }
  if (handles != nullptr) {
    REQUIRE(capacity >= kernels.size(), CL_INVALID_VALUE);
    for (const std::shared_ptr<Kernel>& kernel : kernels) *handles++ = kernel->Retain();
  }
  if (count != nullptr) *count = kernels.size();
  return CL_SUCCESS;
}

Created<cl_kernel> CloneKernel(cl_kernel handle) {
  RESOLVE(Kernel, kernel, handle);
  return kernel.Clone()->Retain();
}

// Reads the handle that `value` points to, which is null if `value` is.
template <typename Handle>
cl_int ReadHandle(size_t size, const void* value, Handle& handle) {
  REQUIRE(size == sizeof handle, CL_INVALID_ARG_SIZE);
  if (value != nullptr) std::memcpy(&handle, value, sizeof handle);
  return CL_SUCCESS;
}

cl_int CheckImage(const KernelArgument& slot, cl_mem handle) {
  constexpr cl_mem_object_type kTypes[] = {CL_MEM_OBJECT_IMAGE1D,       CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                           CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D,
                                           CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D};
  RESOLVE(Image, image, handle);
  REQUIRE(image.type() == kTypes[static_cast<int>(slot.image_type)], CL_INVALID_MEM_OBJECT);
  REQUIRE(slot.image_access != ImageAccess::kRead || (image.flags() & CL_MEM_WRITE_ONLY) == 0, CL_INVALID_ARG_VALUE);
  REQUIRE(slot.image_access != ImageAccess::kWrite || (image.flags() & CL_MEM_READ_ONLY) == 0, CL_INVALID_ARG_VALUE);
  return CL_SUCCESS;
}

cl_int SetMemoryArgument(const Kernel& kernel, const KernelArgument& slot, size_t size, const void* value,
                         Kernel::Argument& argument) {
  cl_mem handle = nullptr;
  PROPAGATE(ReadHandle(size, value, handle));
  if (slot.kind == ArgumentKind::kImage) {
    PROPAGATE(CheckImage(slot, handle));
  } else {
    REQUIRE(handle == nullptr || Buffer::From(handle) != nullptr, CL_INVALID_MEM_OBJECT);
  }
  if (MemObject* memory = MemObject::From(handle)) {
    REQUIRE(&memory->context() == &kernel.context(), CL_INVALID_CONTEXT);
    argument.memory = memory->weak_from_this();
  }
  argument.has_memory = handle != nullptr;
  argument.pointer = nullptr;
  return CL_SUCCESS;
}

cl_int SetSamplerArgument(const Kernel& kernel, size_t size, const void* value, Kernel::Argument& argument) {
  cl_sampler handle = nullptr;
  PROPAGATE(ReadHandle(size, value, handle));
  RESOLVE(Sampler, sampler, handle);
  REQUIRE(&sampler.context() == &kernel.context(), CL_INVALID_CONTEXT);
  const auto bits = std::bit_cast<std::array<std::byte, sizeof(uint32_t)>>(sampler.Bits());
  argument.value.assign(bits.begin(), bits.end());
  return CL_SUCCESS;
}

cl_int SetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  RESOLVE(Kernel, kernel, handle);
  REQUIRE(index < kernel.arguments().size(), CL_INVALID_ARG_INDEX);
  const KernelArgument& slot = kernel.abi().arguments[index];
  Kernel::Argument& argument = kernel.argument(index);
  switch (slot.kind) {
    case ArgumentKind::kValue:
      REQUIRE(value != nullptr, CL_INVALID_ARG_VALUE);
      REQUIRE(size == slot.size, CL_INVALID_ARG_SIZE);
      argument.value.assign(static_cast<const std::byte*>(value), static_cast<const std::byte*>(value) + size);
      break;
    case ArgumentKind::kGlobal:
    case ArgumentKind::kConstant:
    case ArgumentKind::kImage:
      PROPAGATE(SetMemoryArgument(kernel, slot, size, value, argument));
      break;
    case ArgumentKind::kSampler:
      PROPAGATE(SetSamplerArgument(kernel, size, value, argument));
      break;
    case ArgumentKind::kLocal:
      REQUIRE(value == nullptr, CL_INVALID_ARG_VALUE);
      REQUIRE(size > 0, CL_INVALID_ARG_SIZE);
      argument.local_bytes = size;
      break;
  }
  argument.is_set = true;
  return CL_SUCCESS;
}

template <bool kMayPointAnywhere>
cl_int SetKernelArgPointer(cl_kernel handle, cl_uint index, const void* pointer) {
  RESOLVE(Kernel, kernel, handle);
  REQUIRE(kernel.context().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE(index < kernel.arguments().size(), CL_INVALID_ARG_INDEX);
  const ArgumentKind kind = kernel.abi().arguments[index].kind;
  REQUIRE(kind == ArgumentKind::kGlobal || kind == ArgumentKind::kConstant, CL_INVALID_ARG_VALUE);
  kernel.argument(index) = {.is_set = true, .pointer = pointer, .may_point_anywhere = kMayPointAnywhere};
  return CL_SUCCESS;
}

cl_int ReadPointers(size_t size, const void* value, bool& has_any) {
  REQUIRE(size % sizeof(void*) == 0 && (value != nullptr || size == 0), CL_INVALID_VALUE);
  has_any = size > 0;
  return CL_SUCCESS;
}

cl_int ReadFlag(size_t size, const void* value, bool& flag) {
  REQUIRE(size == sizeof(cl_bool) && value != nullptr, CL_INVALID_VALUE);
  flag = *static_cast<const cl_bool*>(value) != CL_FALSE;
  return CL_SUCCESS;
}

cl_int SetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
  RESOLVE(Kernel, kernel, handle);
  REQUIRE(kernel.context().HasSvm(), CL_INVALID_OPERATION);
  Kernel::IndirectAccess& access = kernel.indirect_access();
  switch (name) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
      return ReadPointers(size, value, access.names_svm);
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
      return ReadPointers(size, value, access.names_usm);
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
      return ReadFlag(size, value, access.any_host);
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
      return ReadFlag(size, value, access.any_device);
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
      return ReadFlag(size, value, access.any_shared);
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM: {
      bool is_wanted = false;
      PROPAGATE(ReadFlag(size, value, is_wanted));
      return !is_wanted || kernel.context().HasSystemSvm() ? CL_SUCCESS : CL_INVALID_OPERATION;
    }
    default:
      return CL_INVALID_VALUE;
  }
}

}  // namespace

void AddKernelEntries(cl_icd_dispatch& table) {
  table.clCreateKernel = kExport<CreateKernel>;
  table.clCreateKernelsInProgram = kExport<CreateKernelsInProgram>;
  table.clCloneKernel = kExport<CloneKernel>;
  table.clRetainKernel = kExport<Retain<Kernel>>;
  table.clReleaseKernel = kExport<Release<Kernel>>;
  table.clSetKernelArg = kExport<SetKernelArg>;
  table.clSetKernelArgSVMPointer = kExport<SetKernelArgPointer<false>>;
  table.clSetKernelExecInfo = kExport<SetKernelExecInfo>;
}

ExtensionFunctions KernelFunctions() {
  return {EXTENSION_FUNCTION(clSetKernelArgMemPointerINTEL, SetKernelArgPointer<true>)};
}

}  // namespace heddle::ocl
