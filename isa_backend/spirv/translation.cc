#include "isa_backend/spirv/translation.h"

#include "isa_backend/ir/opaque.h"
#include "isa_backend/spirv/builtin_call.h"
#include "isa_backend/spirv/image_type.h"

namespace heddle::spirv {

llvm::Value* Translation::Fail(const llvm::Twine& complaint) {
  if (error_.empty()) error_ = complaint.str();
  return builder_.getInt32(0);
}

llvm::Type* Translation::Type(uint32_t id) {
  llvm::Type* type = types_[id].type;
  return type ? type : Fail("%" + llvm::Twine(id) + " is not a type")->getType();
}

llvm::Type* Translation::SizedType(uint32_t id) {
  return Type(id)->isSized() ? Type(id) : Fail("the type %" + llvm::Twine(id) + " has no size")->getType();
}

llvm::Type* Translation::Target(uint32_t pointer_type) {
  const uint32_t target = types_[pointer_type].target;
  return Type(target)->isVoidTy() ? builder_.getInt8Ty() : SizedType(target);
}

void Translation::Define(uint32_t id, uint32_t type, llvm::Value* value) {
  if (values_[id].value) Fail("%" + llvm::Twine(id) + " is defined twice");
  if (!llvm::isa<llvm::Function>(value) && value->getType() != Type(type))
    Fail("the result does not have the stated type");
  values_[id] = {value, type};
}

llvm::Value* Translation::MakeSampler(uint32_t bits) {
  if (!builder_.GetInsertBlock()) return Fail("a sampler is used outside a function");
  const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
  llvm::BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
  builder_.SetInsertPoint(&entry, entry.begin());
  return CallExternal(*this, ir::kSamplerInitialiser,
                      llvm::FunctionType::get(SamplerType(context()), builder_.getInt32Ty(), /*isVarArg=*/false),
                      builder_.getInt32(bits));
}

llvm::Value* Translation::Value(uint32_t id) {
  if (const auto sampler = literal_samplers_.find(id); sampler != literal_samplers_.end())
    return MakeSampler(sampler->second);
  llvm::Value* value = values_[id].value;
  return value && !value->getType()->isVoidTy() ? value : Fail("%" + llvm::Twine(id) + " is not a value");
}

llvm::Value* Translation::OfKind(uint32_t id, bool (llvm::Type::*is_kind)() const, llvm::Type* stand_in) {
  if ((Value(id)->getType()->*is_kind)()) return Value(id);
  Fail("%" + llvm::Twine(id) + " has the wrong type");
  return llvm::PoisonValue::get(stand_in);
}

llvm::Value* Translation::Integer(uint32_t id) {
  return OfKind(id, &llvm::Type::isIntOrIntVectorTy, builder_.getInt32Ty());
}
llvm::Value* Translation::Pointer(uint32_t id) { return OfKind(id, &llvm::Type::isPointerTy, builder_.getPtrTy()); }

llvm::Value* Translation::Vector(uint32_t id) {
  return OfKind(id, &llvm::Type::isVectorTy, llvm::FixedVectorType::get(builder_.getInt32Ty(), 2));
}

llvm::Constant* Translation::Constant(uint32_t id) {
  return llvm::cast<llvm::Constant>(
      llvm::isa<llvm::Constant>(Value(id)) ? Value(id) : Fail("%" + llvm::Twine(id) + " is not a constant"));
}

uint64_t Translation::Literal(uint32_t id) {
  if (const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(Value(id))) return literal->getZExtValue();
  Fail("%" + llvm::Twine(id) + " is not an integer constant");
  return 0;
}

llvm::SmallVector<llvm::Value*, 4> Translation::Values(std::span<const uint32_t> ids) {
  llvm::SmallVector<llvm::Value*, 4> values;
  for (uint32_t id : ids) values.push_back(Value(id));
  return values;
}

void Translation::Decorate(const Instruction& instruction) {
  if (instruction.op != spv::Op::OpGroupDecorate) {
    decorations_[instruction[0]].push_back(instruction);
    return;
  }
  // Only a group's own decorations, so that a chain of groups cannot multiply them.
  std::vector<Instruction> group = decorations_[instruction[0]];
  std::erase_if(group, [&](const Instruction& decoration) { return decoration[0] != instruction[0]; });
  for (uint32_t target : instruction.From(1)) {
    if (target != instruction[0]) llvm::append_range(decorations_[target], group);
  }
}

std::vector<Instruction> Translation::Decorations(uint32_t id, spv::Decoration kind) const {
  std::vector<Instruction> found;
  const auto all = decorations_.find(id);
  if (all == decorations_.end()) return found;
  for (const Instruction& decoration : all->second) {
    if (decoration[1] == static_cast<uint32_t>(kind)) found.push_back({.operands = decoration.From(2)});
  }
  return found;
}

std::optional<Instruction> Translation::Decoration(uint32_t id, spv::Decoration kind) const {
  const std::vector<Instruction> found = Decorations(id, kind);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace heddle::spirv
