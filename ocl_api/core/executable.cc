#include "ocl_api/core/executable.h"

#include <utility>

#include "isa_backend/abi/implicit_arguments.h"
#include "isa_backend/compiler/compiler.h"
#include "platform/base/debug_switches.h"
#include "platform/base/status_macros.h"
#include "platform/os/float_environment.h"

namespace heddle::ocl {
namespace {

VariantCache::Policy PolicyFromEnvironment() {
  const std::optional<std::string> choice = DebugSwitches::FromEnvironment().Text("variants");
  if (choice == "general") return VariantCache::Policy::kAlwaysGeneral;
  if (choice == "exact") return VariantCache::Policy::kAlwaysExact;
  return VariantCache::Policy::kAdaptive;
}

}  // namespace

bool HasNativeCodeFor(const Device& device, const ProgramBinary& binary) {
  return !binary.native_code.empty() && binary.native_target == compiler::NativeCodeTag(device.target());
}

Executable::Executable(const Device& device, std::shared_ptr<const ProgramBinary> binary)
    : device_(device),
      binary_(std::move(binary)),
      bitcode_digest_(ProgramCache::DigestOf(binary_->bitcode)),
      has_native_code_(HasNativeCodeFor(device, *binary_)),
      variables_(device.hal(), binary_->variables) {
  // A binary with edited code has no IR to specialise.
  const VariantCache::Policy policy =
      binary_->bitcode.empty() ? VariantCache::Policy::kAlwaysGeneral : PolicyFromEnvironment();
  for (size_t kernel = 0; kernel < binary_->kernels.size(); ++kernel) {
    variants_.emplace_back([this, kernel](const LaunchAssumptions& assumed) { return Generate(kernel, assumed); },
                           has_native_code_, policy, device.target().tunings);
    const auto generate_region = [this, kernel](LaunchAssumptions assumed) {
      assumed.is_region = true;
      return Generate(kernel, assumed);
    };
    region_variants_.emplace_back(generate_region, /*has_general_code=*/false, policy, device.target().tunings);
  }
}

absl::StatusOr<std::unique_ptr<hal::Kernel>> Executable::Generate(size_t kernel,
                                                                  const LaunchAssumptions& assumptions) const {
  const os::DefaultFloatEnvironment environment;
  const KernelAbi abi = WithImplicitArguments(binary_->kernels[kernel], assumptions.is_region);
  if (has_native_code_ && assumptions == LaunchAssumptions{}) {
    return device_.hal().Load(abi, binary_->native_code[kernel]);
  }
  ASSIGN_OR_RETURN(const KernelCode code, ProgramCache::FromEnvironment().GenerateKernel(
                                              device_.target(), *binary_, bitcode_digest_, kernel, assumptions));
  return device_.hal().Load(abi, code);
}

}  // namespace heddle::ocl
