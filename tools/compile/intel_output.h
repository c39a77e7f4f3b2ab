// The forms of output that only Intel GPUs have.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "isa_backend/abi/program_binary.h"
#include "isa_backend/abi/target_info.h"

namespace heddle::tools {

// With the instructions of the program's only kernel replaced by `assembly`, if there is one.
absl::StatusOr<std::string> EmitZebin(const TargetInfo& target, const ProgramBinary& program,
                                      const std::optional<std::string>& assembly);
// Does the same to the native code that the program holds. Its IR is dropped, so that no other code can be generated to
// run.
absl::Status ReplaceCode(const TargetInfo& target, std::string_view assembly, ProgramBinary& program);
// The assembly of each kernel. Here and below, code that the program holds comes before code from its IR.
absl::StatusOr<std::string> EmitAssembly(const TargetInfo& target, const ProgramBinary& program);
// The raw instructions of the program's only kernel.
absl::StatusOr<std::string> EmitIsa(const TargetInfo& target, const ProgramBinary& program);
// One line for each kernel.
absl::StatusOr<std::string> ListStatistics(const TargetInfo& target, const ProgramBinary& program,
                                           bool for_intel_driver);

// Between text and raw instructions, which are validated. A zebin, Intel's or ours, disassembles too.
absl::StatusOr<std::string> Assemble(const TargetInfo& target, std::string_view assembly);
absl::StatusOr<std::string> Disassemble(const TargetInfo& target, std::string_view contents);
bool IsZebin(std::string_view contents);

}  // namespace heddle::tools
