#pragma once

#include "llvm/IR/DerivedTypes.h"

namespace heddle::ir {

// One for a scalar.
inline unsigned ElementCount(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

}  // namespace heddle::ir
