// Shifts, masks and bounds that the hardware has a shorter way for.
#pragma once

#include "isa_backend/gen/select/context.h"

namespace heddle::gen::select {

// Each of these returns whether the instruction, on dwords, is such a one.

// A byte or a word of another value, which users read in place.
bool SelectPart(const Context& context, const llvm::Instruction& instruction);
// A bit field put into another value, as in a rotation or copysign.
bool SelectInsertion(const Context& context, const llvm::Instruction& instruction);
// A clamp to the range of a byte or a word.
bool SelectSaturation(const Context& context, const llvm::Instruction& instruction);

}  // namespace heddle::gen::select
