// Images and samplers are values of opaque types, which only a few undefined functions make or look into. Those remain
// after the builtins are linked, for the target to lower.
#pragma once

#include "llvm/IR/Function.h"

namespace heddle::ir {

inline constexpr llvm::StringLiteral kImageType = "spirv.Image";
inline constexpr llvm::StringLiteral kSamplerType = "spirv.Sampler";

// The parameters of an image's type are those of SPIR-V's OpTypeImage.
enum ImageParameter { kDim, kDepth, kArrayed, kMultisampled, kSampled, kFormat, kAccess };

// Takes the index of a kernel argument. Its name ends in that index too, since each may have another type.
inline constexpr llvm::StringLiteral kOpaqueArgument = "__opaque_argument.";
// Clang's, from the bits of a literal.
inline constexpr llvm::StringLiteral kSamplerInitialiser = "__translate_sampler_initializer";

// Those two, and the accessors that bif_library/image.cl declares.
inline bool IsOpaqueOperation(const llvm::Function& function) {
  return function.isDeclaration() &&
         (function.getName().contains("__opaque_") || function.getName() == kSamplerInitialiser);
}

}  // namespace heddle::ir
