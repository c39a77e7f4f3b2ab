#pragma once

#include <algorithm>
#include <bit>
#include <string>

#include "llvm/IR/DerivedTypes.h"

namespace heddle::ir {

// "" for a scalar, else as in "vload4".
inline std::string WidthSuffix(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? std::to_string(vector->getNumElements()) : "";
}

// OpenCL C's name for a number or a vector of them, such as "uchar4".
inline std::string TypeName(const llvm::Type* type, bool is_signed) {
  constexpr const char* kIntegers[] = {"char", "short", "int", "long"};
  constexpr const char* kFloats[] = {"", "half", "float", "double"};
  const int size_class = std::countr_zero(std::clamp(type->getScalarSizeInBits(), 8U, 64U) / 8);
  if (type->isFPOrFPVectorTy()) return kFloats[size_class] + WidthSuffix(type);
  return (is_signed ? "" : "u") + (kIntegers[size_class] + WidthSuffix(type));
}

}  // namespace heddle::ir
