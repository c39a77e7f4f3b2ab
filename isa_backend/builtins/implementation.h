// Decides how a builtin is implemented, without loading any code.
#pragma once

#include <optional>
#include <variant>

#include "isa_backend/abi/target_info.h"
#include "isa_backend/builtins/conversion.h"
#include "isa_backend/builtins/library.h"
#include "isa_backend/builtins/signature.h"

namespace heddle::builtins {

struct NativeOperation {
  llvm::Intrinsic::ID intrinsic;
  bool is_approximate;
};

// A call to a scalar library function for each element of a vector.
struct PerElement {
  LibraryFunction function;
  Signature signature;  // Of the whole.
  unsigned width;
  bool is_loop;  // Not one call for each element, where each would be thousands of instructions.
};

using Implementation = std::variant<NativeOperation, Conversion, LibraryFunction, PerElement>;

std::optional<Implementation> FindImplementation(Signature signature, const TargetInfo& target);

}  // namespace heddle::builtins
