// The file form of a ProgramBinary, as heddlec writes it and CL_PROGRAM_BINARIES returns it. See docs/tools.md.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "isa_backend/abi/program_binary.h"

namespace heddle {

std::string WriteContainer(const ProgramBinary& program);

// Damaged and foreign files give InvalidArgument.
absl::StatusOr<ProgramBinary> ReadContainer(std::string_view bytes);

}  // namespace heddle
