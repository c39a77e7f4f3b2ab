#include "ocl_api/core/kernel.h"

#include <cstring>
#include <utility>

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

cl_int SetBufferArgument(const Kernel& kernel, size_t size, const void* value, Kernel::Argument& argument) {
  REQUIRE(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE);
  cl_mem handle = nullptr;
  if (value != nullptr) std::memcpy(&handle, value, sizeof handle);
  if (handle != nullptr) {
    RESOLVE(Buffer, buffer, handle);
    REQUIRE(&buffer.context() == &kernel.context(), CL_INVALID_CONTEXT);
    argument.buffer = buffer.weak_from_this();
  }
  argument.has_buffer = handle != nullptr;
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
      PROPAGATE(SetBufferArgument(kernel, size, value, argument));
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

}  // namespace

void AddKernelEntries(cl_icd_dispatch& table) {
  table.clCreateKernel = kExport<CreateKernel>;
  table.clCreateKernelsInProgram = kExport<CreateKernelsInProgram>;
  table.clCloneKernel = kExport<CloneKernel>;
  table.clRetainKernel = kExport<Retain<Kernel>>;
  table.clReleaseKernel = kExport<Release<Kernel>>;
  table.clSetKernelArg = kExport<SetKernelArg>;
}

}  // namespace heddle::ocl
