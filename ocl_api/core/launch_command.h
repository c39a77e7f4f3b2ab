#pragma once

#include <cstddef>
#include <cstring>
#include <memory>

#include "absl/container/inlined_vector.h"
#include "ocl_api/core/command.h"
#include "ocl_api/core/kernel.h"
#include "ocl_api/core/variant_cache.h"

namespace heddle::ocl {

class LaunchCommand final : public Command {
 public:
  using Command::Command;

  // Captures the kernel's arguments, which are all set, and finds or generates its code. `header` is a valid, non-empty
  // range. Returns what clEnqueueNDRangeKernel does.
  cl_int Prepare(const Kernel& kernel, const Kernel::Instance& instance, const LaunchHeader& header);

 private:
  struct ArgumentFacts {
    absl::InlinedVector<ByteRange, 16> buffers;
    absl::InlinedVector<VariantCache::IntegerArgument, 16> integers;
    decltype(LaunchAssumptions::formats_and_samplers) formats_and_samplers;
    bool has_interior_pointer = false;
    std::optional<bool> hardware_images;  // Empty until the first image.
  };

  cl_int CaptureArguments(const Kernel& kernel, const KernelAbi& abi, ArgumentFacts& facts);
  cl_int CaptureMemory(MemObject& memory, const KernelArgument& slot, uint32_t index, ArgumentFacts& facts);
  cl_int CapturePointer(const Kernel::Argument& argument, const KernelArgument& slot, ArgumentFacts& facts);
  absl::Status Conclude(hal::Interval ran) override;

  template <typename T>
  void Store(uint32_t offset, const T& value) {
    std::memcpy(argument_block_.data() + offset, &value, sizeof value);
  }

  std::shared_ptr<Executable> executable_;
  VariantCache* variants_ = nullptr;
  VariantCache::Selection selection_;
  absl::InlinedVector<std::byte, 256> argument_block_;
  std::unique_ptr<hal::Memory> printf_buffer_;
};

}  // namespace heddle::ocl
