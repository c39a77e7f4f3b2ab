#include "isa_backend/gen/lowering/objects.h"

#include <algorithm>

#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/ir/initial_value.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::lowering {
namespace {

using ir::Primitive;
using llvm::Value;

Value* Pointer(llvm::IRBuilderBase& builder, uint64_t address, llvm::Type* type) {
  return builder.Insert(new llvm::IntToPtrInst(builder.getInt64(address), type));
}

// Each lane has its variables side by side, so that one message can take neighbouring dwords.
uint64_t PlacePrivateVariables(llvm::Function& kernel, llvm::IRBuilderBase& builder) {
  std::vector<std::pair<llvm::AllocaInst*, uint64_t>> variables;
  uint64_t bytes = 0;
  llvm::Align alignment(4);
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (!variable) continue;
    alignment = std::max(alignment, variable->getAlign());
    variables.emplace_back(variable, llvm::alignTo(bytes, variable->getAlign()));
    bytes = variables.back().second + variable->getAllocationSize(kernel.getDataLayout())->getFixedValue();
  }
  if (variables.empty()) return 0;
  bytes = llvm::alignTo(bytes, alignment);
  Value* lane = builder.CreateZExt(ir::CallPrimitive(builder, Primitive::kLane), builder.getInt64Ty());
  Value* base = builder.CreatePtrAdd(ir::CallPrimitive(builder, Primitive::kPrivateMemory, 0U),
                                     builder.CreateMul(lane, builder.getInt64(bytes)));
  for (const auto& [variable, offset] : variables)
    variable->replaceAllUsesWith(builder.CreatePtrAdd(base, builder.getInt64(offset)));
  for (const auto& [variable, offset] : variables) variable->eraseFromParent();
  return bytes;
}

// Makes room for the constant in `block`, unless it has some.
absl::StatusOr<uint32_t> Include(const llvm::GlobalVariable& constant, ConstantOffsets& offsets, std::string& block) {
  if (const auto known = offsets.find(&constant); known != offsets.end()) return known->second;
  const llvm::DataLayout& layout = constant.getDataLayout();
  const uint64_t offset = llvm::alignTo(block.size(), std::max(layout.getPreferredAlign(&constant), llvm::Align(4)));
  const uint64_t end = offset + layout.getTypeAllocSize(constant.getValueType());
  if (end > kSmallBufferBytes) return absl::ResourceExhaustedError("the program's constants are too large");
  block.resize(llvm::alignTo(end, 4));
  offsets[&constant] = offset;
  return offset;
}

}  // namespace

absl::StatusOr<ConstantOffsets> LayOutConstants(llvm::Function& kernel, GenKernel& result) {
  ConstantOffsets offsets;
  const auto relocate = [&](const llvm::GlobalVariable& target, uint64_t pointer_offset) -> absl::StatusOr<uint64_t> {
    result.constant_pointers.push_back(pointer_offset);
    return Include(target, offsets, result.constants);
  };
  for (llvm::GlobalVariable& constant : kernel.getParent()->globals()) {
    constant.removeDeadConstantUsers();
    if (constant.use_empty() || !constant.hasInitializer()) continue;
    ASSIGN_OR_RETURN(const uint32_t offset, Include(constant, offsets, result.constants));
    RETURN_IF_ERROR(ir::WriteInitialValue(constant, offset, result.constants, relocate));
  }
  return offsets;
}

uint64_t PlaceObjects(llvm::Function& kernel, const ConstantOffsets& constants) {
  // Addresses of globals hide in constant expressions.
  std::vector<llvm::Instruction*> users = {llvm::pointer_iterator(llvm::inst_begin(kernel)),
                                           llvm::pointer_iterator(llvm::inst_end(kernel))};
  llvm::BasicBlock& entry = kernel.getEntryBlock();
  llvm::IRBuilder<> builder(kernel.getContext());
  for (size_t i = 0; i < users.size(); ++i) {
    for (llvm::Use& operand : users[i]->operands()) {
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(users[i]);
      builder.SetInsertPoint(phi ? phi->getIncomingBlock(operand)->getTerminator() : users[i]);
      if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand)) {
        operand = users.emplace_back(builder.Insert(expression->getAsInstruction()));
      } else if (const auto* constant = llvm::dyn_cast<llvm::GlobalVariable>(operand)) {
        operand = builder.CreateIntToPtr(builder.CreateAdd(PushedAddress(builder, GenKernel::kConstantsAddressLow),
                                                           builder.getInt64(constants.lookup(constant))),
                                         constant->getType());
      }
    }
  }
  ir::ReplacePrimitives(kernel, [](llvm::IRBuilderBase& at_call, Primitive primitive, llvm::CallInst& call) -> Value* {
    if (primitive == Primitive::kArguments) return Pointer(at_call, 0, call.getType());
    if (primitive != Primitive::kLocalMemory) return nullptr;
    return Pointer(at_call, uint64_t{kLocalPointerTag} << 32 | ir::LiteralOperand(call), call.getType());
  });
  builder.SetInsertPoint(entry.getFirstNonPHIOrDbgOrAlloca());
  return PlacePrivateVariables(kernel, builder);
}

}  // namespace heddle::gen::lowering
