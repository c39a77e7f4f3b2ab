#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/abi/target_info.h"

namespace heddle {

enum class BinaryKind : uint8_t { kObject, kLibrary, kExecutable };

// A compiled program. Native code is generated from `bitcode` when a kernel is first launched or the program is saved.
struct ProgramBinary {
  BinaryKind kind = BinaryKind::kObject;
  Architecture architecture = Architecture::kX86;
  // The front end's IR, with builtins still undefined, so that it stays valid when the builtin library changes.
  std::string bitcode;

  // Executables only.
  std::vector<KernelAbi> kernels;
  std::vector<std::string> printf_strings;  // Formats and %s arguments; the printf buffer holds indices into this.

  // Either empty or one variant per kernel that assumes nothing. Usable only where `native_target` equals the
  // compiler's NativeCodeTag for the device.
  std::vector<KernelCode> native_code;
  std::string native_target;

  bool operator==(const ProgramBinary&) const = default;
};

}  // namespace heddle
