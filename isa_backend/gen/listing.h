// A kernel's code as text.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/abi/kernel_code.h"

namespace heddle::gen {

// One line: the width, and the numbers of instructions, sends, registers and spilled bytes.
absl::StatusOr<std::string> Summarise(const hw::Generation& generation, const KernelCode& code);

// That line as a comment, and then the instructions.
absl::StatusOr<std::string> ListAssembly(const hw::Generation& generation, const KernelCode& code);

}  // namespace heddle::gen
