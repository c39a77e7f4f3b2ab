#include "isa_backend/spirv/function_body.h"

#include "isa_backend/spirv/declarations.h"
#include "llvm/IR/CFG.h"

namespace heddle::spirv {

using enum spv::Op;

bool FunctionBody::Add(const Instruction& in) {
  if (in.op == OpFunctionParameter) {
    AddParameter(in);
  } else if (in.op == OpLabel) {
    StartBlock(in.result);
  } else if (!t_.builder().GetInsertBlock()) {
    t_.Fail("the instruction is outside any block");
  } else if (in.op == OpVariable) {
    AddVariable(in);
  } else {
    llvm::Value* value = TranslateFlow(in);
    for (const auto translate : {TranslateMemory, TranslateArithmetic, TranslateConversion, TranslateComposite,
                                 TranslateAtomic, TranslateGroup, TranslateImage}) {
      if (!value) value = translate(t_, in);
    }
    if (!value) return false;
    if (in.result != 0) t_.Define(in.result, in.type, value);
  }
  return true;
}

// LLVM wants an entry for each edge, where SPIR-V has one for each predecessor.
void FunctionBody::Finish() {
  for (const auto& [phi, in] : phis_) {
    llvm::SmallDenseMap<llvm::BasicBlock*, llvm::Value*> incoming;
    for (size_t i = 0; i < in.operands.size(); i += 2) {
      // Blocks that nothing leads to have not been read.
      if (const auto from = blocks_.find(in[i + 1]); from != blocks_.end()) incoming[from->second] = t_.Value(in[i]);
    }
    for (llvm::BasicBlock* predecessor : llvm::predecessors(phi->getParent())) {
      if (llvm::Value* value = incoming.lookup(predecessor)) phi->addIncoming(value, predecessor);
    }
  }
  t_.builder().ClearInsertionPoint();
}

llvm::BasicBlock* FunctionBody::Block(uint32_t label) {
  llvm::BasicBlock*& block = blocks_[label];
  if (block) return block;
  if (!function_.empty()) new_targets_.push_back(label);
  return block = llvm::BasicBlock::Create(t_.context(), "", &function_);
}

void FunctionBody::AddParameter(const Instruction& in) {
  if (parameter_count_ == function_.arg_size()) {
    t_.Fail("the function has too many parameters");
    return;
  }
  llvm::Argument* parameter = function_.getArg(parameter_count_++);
  t_.Define(in.result, in.type, parameter);
  parameter->addAttr(llvm::Attribute::get(t_.context(), kNameAttribute, t_.NameOf(in.result)));
  for (const Instruction& attribute : t_.Decorations(in.result, spv::Decoration::FuncParamAttr)) {
    const auto kind = static_cast<spv::FunctionParameterAttribute>(attribute[0]);
    if (kind == spv::FunctionParameterAttribute::NoAlias) parameter->addAttr(llvm::Attribute::NoAlias);
    if (kind != spv::FunctionParameterAttribute::ByVal) continue;
    parameter->addAttr(llvm::Attribute::getWithByValType(t_.context(), t_.Target(in.type)));
    parameter->addAttr(llvm::Attribute::getWithAlignment(t_.context(), AlignmentOf(t_, in.result, t_.Target(in.type))));
  }
}

void FunctionBody::StartBlock(uint32_t label) {
  llvm::BasicBlock* block = Block(label);
  if (block != &function_.back()) block->moveAfter(&function_.back());
  t_.builder().SetInsertPoint(block);
}

llvm::Value* FunctionBody::TranslateFlow(const Instruction& in) {
  Builder& b = t_.builder();
  switch (in.op) {
    case OpPhi:
      return phis_.emplace_back(b.CreatePHI(t_.SizedType(in.type), in.operands.size() / 2), in).first;
    case OpBranch:
      return b.CreateBr(Block(in[0]));
    case OpBranchConditional:
      return b.CreateCondBr(t_.Integer(in[0]), Block(in[1]), Block(in[2]));
    case OpSwitch:
      return Switch(in);
    case OpReturn:
      return b.CreateRetVoid();
    case OpReturnValue:
      return b.CreateRet(t_.Value(in[0]));
    case OpUnreachable:
      return b.CreateUnreachable();
    case OpFunctionCall:
      return Call(in);
    case OpExtInst:
      return TranslateExtended(t_, {in.op, in.type, in.result, in.From(1)});
    default:
      return nullptr;
  }
}

void FunctionBody::AddVariable(const Instruction& in) {
  llvm::Type* type = t_.Target(in.type);
  llvm::BasicBlock& entry = function_.getEntryBlock();
  llvm::AllocaInst* variable = Builder(&entry, entry.begin()).CreateAlloca(type);
  variable->setAlignment(AlignmentOf(t_, in.result, type));
  t_.Define(in.result, in.type, variable);
  const uint32_t operands[] = {in.result, in[1]};
  if (in[1] != 0) TranslateMemory(t_, {.op = OpStore, .operands = operands});
}

llvm::Value* FunctionBody::Switch(const Instruction& in) {
  llvm::Value* selector = t_.Integer(in[0]);
  const unsigned bits = selector->getType()->getScalarSizeInBits();
  const size_t literal_words = bits == 64 ? 2 : 1;
  llvm::SwitchInst* choice = t_.builder().CreateSwitch(selector, Block(in[1]));
  for (size_t i = 2; i < in.operands.size(); i += literal_words + 1) {
    const llvm::APInt literal = llvm::APInt(64, uint64_t{in[i + 1]} << 32 | in[i]).trunc(bits);
    choice->addCase(t_.builder().getInt(literal), Block(in[i + literal_words]));
  }
  return choice;
}

llvm::Value* FunctionBody::Call(const Instruction& in) {
  auto* callee = llvm::dyn_cast<llvm::Function>(t_.Value(in[0]));
  if (!callee) return t_.Fail("%" + llvm::Twine(in[0]) + " is not a function");
  llvm::CallInst* call = t_.builder().CreateCall(callee, t_.Values(in.From(1)));
  call->setCallingConv(callee->getCallingConv());
  return call;
}

}  // namespace heddle::spirv
