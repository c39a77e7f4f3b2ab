// The convert_ functions. Every pair of types times every mode is over a thousand functions for scalars alone, so
// they are generated at each call instead of stored.
#pragma once

#include <optional>

#include "isa_backend/builtins/rounding.h"
#include "isa_backend/builtins/signature.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::builtins {

struct Conversion {
  bool from_signed = false;
  bool to_signed = false;
  bool saturates = false;
  Rounding rounding = Rounding::kToNearestEven;
};

// Understands names such as convert_uchar4_sat_rte.
std::optional<Conversion> ParseConversion(const Signature& signature);

// Both types are scalars, or vectors of one width. Half is only ever extended to float or truncated from it.
llvm::Value* Convert(llvm::IRBuilderBase& builder, const Conversion& conversion, llvm::Value* value, llvm::Type* to);

}  // namespace heddle::builtins
