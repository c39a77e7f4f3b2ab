// What the back ends make of a kernel, by source line.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/abi/program_binary.h"
#include "isa_backend/abi/target_info.h"

namespace heddle::compiler {

// A program has to be built from source with this option to be explained.
inline constexpr char kLineTablesOption[] = "-gline-tables-only";

struct Remark {
  std::string file;  // Empty if the remark is about the whole kernel.
  unsigned line = 0;
  std::string text;
};

absl::StatusOr<std::vector<Remark>> ExplainKernel(const TargetInfo& target, const ProgramBinary& executable,
                                                  size_t kernel, const LaunchAssumptions& assumptions);

}  // namespace heddle::compiler
