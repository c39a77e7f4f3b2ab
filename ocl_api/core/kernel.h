#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "ocl_api/core/executable.h"
#include "ocl_api/core/mem_object.h"
#include "ocl_api/core/object.h"
#include "ocl_api/core/program.h"

namespace heddle::ocl {

// As the specification allows, nothing guards one thread that sets an argument against another that uses the kernel.
class Kernel : public Object<Kernel, _cl_kernel, CL_INVALID_KERNEL> {
 public:
  // The kernel as it is built for one device.
  struct Instance {
    std::shared_ptr<Executable> executable;
    const KernelAbi* abi;
  };

  struct Argument {
    bool is_set = false;
    absl::InlinedVector<std::byte, 16> value;
    bool has_memory = false;
    std::weak_ptr<MemObject> memory;  // Setting an argument does not retain it.
    const void* pointer = nullptr;    // SVM or USM, in place of `memory`.
    bool may_point_anywhere = false;  // USM allows that, as long as the kernel does not follow it.
    uint64_t local_bytes = 0;
  };

  // The ways in which clSetKernelExecInfo has said that the kernel follows pointers that are not arguments.
  struct IndirectAccess {
    bool names_svm = false;
    bool names_usm = false;
    bool any_host = false;
    bool any_device = false;
    bool any_shared = false;
  };

  // NotFound if no device has such a kernel, and InvalidArgument if devices disagree about it.
  static absl::StatusOr<std::shared_ptr<Kernel>> Create(Program& program, const Program::Executables& executables,
                                                        std::string_view name);
  std::shared_ptr<Kernel> Clone() const;

  Kernel(Program& program, Program::Executables pin, std::vector<Instance> instances);

  Program& program() const { return *program_; }
  Context& context() const { return program_->context(); }
  // For what is the same on every device.
  const KernelAbi& abi() const { return *instances_.front().abi; }
  // Null if the program is not built for the device.
  const Instance* On(const Device& device) const;

  std::span<const Argument> arguments() const { return arguments_; }
  Argument& argument(size_t index) { return arguments_[index]; }
  IndirectAccess& indirect_access() { return indirect_access_; }
  // All of the context's, as things stand, or null if the kernel follows no such pointers.
  std::shared_ptr<const AllocationSet> IndirectAllocations() const;

  // Places the local arguments after the kernel's own variables, calling `place` with each one's index and offset.
  // Returns the total, which saturates.
  uint64_t LayOutLocalMemory(const KernelAbi& abi, absl::FunctionRef<void(size_t, uint64_t)> place) const;

 private:
  const std::shared_ptr<Program> program_;
  const Program::Executables pin_;
  const std::vector<Instance> instances_;
  std::vector<Argument> arguments_;
  IndirectAccess indirect_access_;
};

}  // namespace heddle::ocl
