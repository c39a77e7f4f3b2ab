// Transfers operands to and from their fields.
#pragma once

#include "isa_backend/gen/isa/transfer.h"

namespace heddle::gen {

// The file, number and byte of a direct operand.
void TransferRegister(Transfer& io, const OperandLayout& fields, Operand& operand);

// Whole operands of the one- and two-source form.
void TransferDestination(Transfer& io, const Layout& layout, Operand& operand);
void TransferSource(Transfer& io, const Layout& layout, int index, Operand& operand);

// All operands of an arithmetic instruction, and its execution size, which Align16 ties to them.
void TransferArithmeticOperands(Transfer& io, const Layout& layout, Instruction& instruction);

void TransferExecutionSize(Transfer& io, const Layout& layout, uint8_t& size);

}  // namespace heddle::gen
