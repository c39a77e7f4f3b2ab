#pragma once

#include "isa_backend/cpu/layout.h"
#include "isa_backend/transforms/pass_runner.h"

namespace heddle::cpu {

// Whether any load or store outside private memory has elements of 8 or 16 bits.
bool AccessesNarrowData(const llvm::Function& kernel);

// Merges narrow accesses into words, except where the words of neighbouring lanes would overlap or be out of line, as
// in a filter on bytes or with pixels of three shorts. Those are whole vectors as they are, and would become gathers.
void PackWords(llvm::Function& kernel, const Layout& layout, const LaunchAssumptions& assumptions,
               transforms::PassRunner& passes);

}  // namespace heddle::cpu
