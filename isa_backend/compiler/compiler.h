// The compiler's facade. Every function may be called from several threads at once.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/abi/program_binary.h"
#include "isa_backend/abi/target_info.h"
#include "isa_backend/frontend/source.h"

namespace heddle::compiler {

// The names that FindTarget knows.
std::vector<std::string> TargetNames();
absl::StatusOr<TargetInfo> FindTarget(std::string_view name);

struct BuildResult {
  // InvalidArgument for bad options; FailedPrecondition for a program that does not build.
  absl::StatusOr<ProgramBinary> binary;
  std::string log;  // Warnings and errors, in clang's style.
};

// Says what is wrong with a SPIR-V module that is damaged or foreign, or that no target with such pointers takes.
absl::Status CheckSpirv(std::string_view bytes, unsigned pointer_bits);

// As clCompileProgram, clLinkProgram and clBuildProgram, with their option strings.
BuildResult Compile(const TargetInfo& target, const frontend::Source& source, std::string_view options);
BuildResult Link(const TargetInfo& target, std::span<const ProgramBinary* const> inputs, std::string_view options);
BuildResult Build(const TargetInfo& target, const frontend::Source& source, std::string_view options);
// clBuildProgram on a binary of any kind, which may come from another release or another target of the architecture.
BuildResult Rebuild(const TargetInfo& target, const ProgramBinary& binary, std::string_view options);

// Generates code for executable.kernels[kernel].
absl::StatusOr<KernelCode> GenerateKernel(const TargetInfo& target, const ProgramBinary& executable, size_t kernel,
                                          const LaunchAssumptions& assumptions);

// Equal tags mean that native code can be exchanged.
std::string NativeCodeTag(const TargetInfo& target);
// Whether the binary has native code that may run on the target. Code from another release may round its math otherwise
// than the variants that will replace it, so it counts only where there is no IR.
bool HasNativeCode(const TargetInfo& target, const ProgramBinary& binary);
// Fills in native_code and native_target.
absl::Status AddNativeCode(const TargetInfo& target, ProgramBinary& executable);

enum class Listing { kLlvm, kAssembly };
absl::StatusOr<std::string> ListKernels(const TargetInfo& target, const ProgramBinary& executable, Listing listing);

// The table of intrinsic rules, as text.
std::string ListIntrinsics(const TargetInfo& target);

}  // namespace heddle::compiler
