#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "isa_backend/abi/program_binary.h"
#include "isa_backend/abi/target_info.h"
#include "tools/compile/command_line.h"

namespace heddle::tools {

// The report of --explain, for a program that was built from `source` with line tables.
absl::StatusOr<std::string> Explain(const CompileRequest& request, const TargetInfo& target,
                                    const ProgramBinary& program, std::string_view source);

}  // namespace heddle::tools
