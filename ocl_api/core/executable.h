#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "isa_backend/abi/program_binary.h"
#include "ocl_api/core/platform.h"
#include "ocl_api/core/program_cache.h"
#include "ocl_api/core/variable_block.h"
#include "ocl_api/core/variant_cache.h"

namespace heddle::ocl {

// A program that is built for one device, with the code generated for its kernels so far.
class Executable {
 public:
  Executable(const Device& device, std::shared_ptr<const ProgramBinary> binary);

  const Device& device() const { return device_; }
  const ProgramBinary& binary() const { return *binary_; }
  VariableBlock& variables() { return variables_; }

  // The same binary with native code, which is generated at the first call if it has none.
  absl::StatusOr<std::shared_ptr<const ProgramBinary>> WithNativeCode();

  // `kernel` is one of the binary's.
  VariantCache& variants(const KernelAbi& kernel, bool is_region) {
    return (is_region ? region_variants_ : variants_)[&kernel - binary_->kernels.data()];
  }

 private:
  void OfferNativeCode(uint64_t least_nanoseconds);
  std::shared_ptr<const ProgramBinary> NativeCodeSoFar() const;
  absl::StatusOr<std::unique_ptr<hal::Kernel>> Generate(size_t kernel, const LaunchAssumptions& assumptions) const;

  const Device& device_;
  const std::shared_ptr<const ProgramBinary> binary_;
  const ProgramCache::Digest bitcode_digest_;
  mutable std::mutex mutex_;
  std::shared_ptr<const ProgramBinary> with_native_code_;
  VariableBlock variables_;
  std::deque<VariantCache> variants_;
  std::deque<VariantCache> region_variants_;
};

}  // namespace heddle::ocl
