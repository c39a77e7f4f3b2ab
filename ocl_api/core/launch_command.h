#pragma once

#include <cstddef>
#include <cstring>
#include <list>
#include <memory>

#include "absl/container/inlined_vector.h"
#include "isa_backend/abi/implicit_arguments.h"
#include "ocl_api/core/command.h"
#include "ocl_api/core/kernel.h"
#include "ocl_api/core/variant_cache.h"

namespace heddle::ocl {

class LaunchCommand final : public Command {
 public:
  using Command::Command;

  // Captures the kernel's arguments, which are all set, and finds or generates its code. `header` is a valid, non-empty
  // range. Returns what clEnqueueNDRangeKernel does.
  cl_int Prepare(const Kernel& kernel, const Kernel::Instance& instance, LaunchHeader header);

 private:
  using ArgumentBlock = absl::InlinedVector<std::byte, 256>;

  struct ArgumentFacts {
    LaunchAssumptions Shape(const KernelAbi& abi, const LaunchHeader& header);

    absl::InlinedVector<ByteRange, 16> buffers;
    absl::InlinedVector<VariantCache::IntegerArgument, 16> integers;
    decltype(LaunchAssumptions::formats_and_samplers) formats_and_samplers;
    bool has_interior_pointer = false;
    bool may_wait_for_host = false;
    std::optional<bool> hardware_images;  // Empty until the first image.
  };

  // A region of partial groups.
  struct Edge {
    VariantCache::Selection selection;
    ArgumentBlock argument_block;
  };

  cl_int CaptureArguments(const Kernel& kernel, const KernelAbi& abi, ArgumentFacts& facts);
  cl_int CaptureMemory(MemObject& memory, const KernelArgument& slot, uint32_t index, ArgumentFacts& facts);
  cl_int CapturePointer(const Kernel::Argument& argument, const KernelArgument& slot, ArgumentFacts& facts);
  absl::Status CaptureImplicitArguments(const KernelAbi& abi, const ImplicitArguments& implicit, ArgumentFacts& facts);
  absl::Status PrepareLaunch(const KernelAbi& abi, const LaunchHeader& header, ArgumentFacts& facts);
  absl::Status PrepareRegions(const KernelAbi& abi, const LaunchHeader& range, ArgumentFacts& facts);
  absl::Status Conclude(hal::Interval ran) override;

  template <typename T>
  void Store(uint32_t offset, const T& value) {
    std::memcpy(argument_block_.data() + offset, &value, sizeof value);
  }

  std::shared_ptr<Executable> executable_;
  VariantCache* variants_ = nullptr;
  VariantCache::Selection selection_;
  ArgumentBlock argument_block_;
  std::list<Edge> edges_;
  std::unique_ptr<hal::Memory> printf_buffer_;
};

}  // namespace heddle::ocl
