#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/abi/target_info.h"

namespace heddle {

enum class BinaryKind : uint8_t { kObject, kLibrary, kExecutable };

// The block of global memory that all of a program's kernels share. See implicit_arguments.h.
struct ProgramVariables {
  uint64_t bytes = 0;
  std::string initial_bytes;       // The rest start as zero.
  std::vector<uint64_t> pointers;  // The loader adds the block's address to the 64-bit number at each of these offsets.

  bool operator==(const ProgramVariables&) const = default;
};

// A compiled program. Native code is generated from `bitcode` when a kernel is first launched or the program is saved.
struct ProgramBinary {
  BinaryKind kind = BinaryKind::kObject;
  Architecture architecture = Architecture::kX86;
  // The front end's IR, with builtins still undefined, so that it stays valid when the builtin library changes.
  std::string bitcode;

  // Executables only.
  std::vector<KernelAbi> kernels;
  std::vector<std::string> printf_strings;  // Formats and %s arguments; the printf buffer holds indices into this.

  // Either empty or one variant per kernel that assumes nothing. compiler::HasNativeCode says where it is usable.
  std::vector<KernelCode> native_code;
  std::string native_target;

  ProgramVariables variables;  // Executables only.

  bool operator==(const ProgramBinary&) const = default;
};

}  // namespace heddle
