#pragma once

#include "isa_backend/gen/isa/transfer.h"

namespace heddle::gen {

// Transfers a whole instruction to or from its full form. When reading, `instruction` starts with its defaults; when
// writing, it is a scratch copy that may change.
void TransferInstruction(Transfer& io, const Layout& layout, Instruction& instruction);

}  // namespace heddle::gen
