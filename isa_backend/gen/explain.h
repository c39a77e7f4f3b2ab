#pragma once

#include "isa_backend/gen/select/select.h"

namespace heddle::gen {

// Remarks on the width, messages and spills of a kernel whose variables have their registers.
void Explain(const llvm::Function& kernel, const select::Selection& selection);

}  // namespace heddle::gen
