#include "isa_backend/frontend/check_limits.h"

#include "absl/strings/str_format.h"
#include "isa_backend/abi/limits.h"
#include "isa_backend/frontend/location.h"
#include "isa_backend/frontend/resource_use.h"
#include "platform/base/status_macros.h"

namespace heddle::frontend {
namespace {

absl::Status CheckKernel(const llvm::Function& kernel, uint64_t amount, const char* unit, uint64_t limit) {
  if (amount <= limit) return absl::OkStatus();
  return absl::FailedPreconditionError(ErrorAt(kernel, absl::StrFormat("kernel '%s' needs %d %s, but the limit is %d",
                                                                       kernel.getName().str(), amount, unit, limit)));
}

absl::Status CheckConstants(const llvm::Module& module) {
  uint64_t bytes = 0;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.isConstant() || variable.use_empty()) continue;
    bytes = llvm::SaturatingAdd<uint64_t>(bytes, module.getDataLayout().getTypeAllocSize(variable.getValueType()));
    if (bytes > kMaxConstantBytes) {
      return absl::FailedPreconditionError(
          absl::StrFormat("error: with '%s' the program's constants take %d bytes, but the limit is %d",
                          variable.getName().str(), bytes, kMaxConstantBytes));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSourceSize(std::string_view name, uint64_t bytes) {
  if (bytes <= kMaxSourceBytes) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrFormat("%s: error: the file has %d bytes, but the limit is %d", name, bytes, kMaxSourceBytes));
}

absl::Status CheckLimits(llvm::Module& module, std::span<const KernelAbi> kernels, const TargetInfo& target) {
  ResourceAnalysis resources;
  for (const KernelAbi& abi : kernels) {
    llvm::Function& kernel = *module.getFunction(abi.name);
    RETURN_IF_ERROR(CheckKernel(kernel, abi.local_bytes, "bytes of local memory", target.max_local_bytes));
    RETURN_IF_ERROR(CheckKernel(kernel, resources.Of(kernel).instructions, "instructions once its calls are inlined",
                                kMaxInstructions));
  }
  return CheckConstants(module);
}

}  // namespace heddle::frontend
