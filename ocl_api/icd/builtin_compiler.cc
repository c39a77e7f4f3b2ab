#include "ocl_api/icd/builtin_compiler.h"

#include <algorithm>
#include <string>

#include "ocl_api/core/program_cache.h"
#include "platform/base/status_macros.h"
#include "platform/os/float_environment.h"

namespace heddle::ocl {

absl::StatusOr<std::pair<KernelAbi, KernelCode>> CompileBuiltin(const TargetInfo& target,
                                                                const transfer::CompileRequest& request) {
  const os::DefaultFloatEnvironment environment;
  const ProgramCache& cache = ProgramCache::FromEnvironment();
  const compiler::BuildResult built = cache.FromSource(target, {.main = {"transfers.cl", std::string(request.source)}},
                                                       request.options, BinaryKind::kExecutable);
  if (!built.binary.ok()) return absl::InternalError("the built-in kernels do not build: " + built.log);
  const ProgramBinary& program = *built.binary;
  const auto abi = std::ranges::find(program.kernels, request.kernel, &KernelAbi::name);
  if (abi == program.kernels.end()) return absl::InternalError("no built-in kernel " + std::string(request.kernel));

  LaunchAssumptions assumptions = request.assumptions;
  for (uint32_t index = 0; index < abi->arguments.size(); ++index) {
    if (abi->arguments[index].kind != ArgumentKind::kImage) continue;
    assumptions.formats_and_samplers.emplace_back(index, request.image_format);
  }
  ASSIGN_OR_RETURN(KernelCode code, cache.GenerateKernel(target, program, ProgramCache::DigestOf(program.bitcode),
                                                         abi - program.kernels.begin(), assumptions));
  return std::pair(*abi, std::move(code));
}

}  // namespace heddle::ocl
