// OpenCL's vector types are usually split into scalars, which costs a transpose at each access. A kernel that treats
// all elements alike can keep them whole instead: a register then holds the vectors of a few work-items side by side.
#pragma once

#include <optional>

#include "isa_backend/transforms/pipeline.h"

namespace heddle::cpu {

// Whether a flattened kernel has any.
bool UsesVectorTypes(const llvm::Function& kernel);

// Joins again what the library of builtins did element by element.
void RejoinElements(llvm::Function& kernel, const TargetInfo& target);

// How many work-items fill a register. Empty if the vectoriser cannot take the kernel's vectors, or they would not pay.
std::optional<unsigned> LanesForWholeVectors(const llvm::Function& kernel, const TargetInfo& target);

}  // namespace heddle::cpu
