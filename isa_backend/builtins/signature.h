#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace heddle::builtins {

// A parameter's type, without the qualifiers that make no difference to what a builtin does.
struct Parameter {
  llvm::StringRef element;  // As mangled: "f", "j", "Dh", "memory_order".
  unsigned width = 1;
  std::optional<unsigned> address_space;  // Set for a pointer to the above.

  bool IsFloating() const { return element == "f" || element == "d" || element == "Dh"; }
  bool IsSigned() const { return element.size() == 1 && llvm::StringRef("csil").contains(element); }
  bool IsInteger() const { return element.size() == 1 && llvm::StringRef("chstijlm").contains(element); }
  unsigned ElementBytes() const;  // Of a number.
};

// One overload of a builtin.
struct Signature {
  llvm::StringRef name;
  llvm::SmallVector<Parameter, 4> parameters;
};

// The name within an Itanium symbol; empty if the symbol is not mangled.
llvm::StringRef UnmangledName(llvm::StringRef symbol);

// Understands the types that builtins take. The result refers to `symbol`.
std::optional<Signature> Demangle(llvm::StringRef symbol);

}  // namespace heddle::builtins
