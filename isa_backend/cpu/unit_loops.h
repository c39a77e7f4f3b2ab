#pragma once

#include <cstdint>

#include "isa_backend/cpu/barrier_state.h"
#include "isa_backend/cpu/layout.h"
#include "llvm/IR/Function.h"

namespace heddle::cpu {

// Replaces the vectorised kernel `step` with the CpuEntry function, which runs it for every step of a range of units.
// The ids are resolved; the primitives for the launch and for memory remain.
llvm::Function& BuildUnitLoops(llvm::Function& step, const Layout& layout, const Barriers& barriers,
                               uint64_t private_bytes_per_step);

// Connects the last primitives, those for the three kinds of memory, to the entry function's parameters.
void BindEntryParameters(llvm::Function& entry);

}  // namespace heddle::cpu
