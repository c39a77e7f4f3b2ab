#include "isa_backend/gen/select/thread.h"

#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::gen::select {
namespace {

using ir::Primitive;
using machine::Action;

// Dwords of r0.
constexpr uint32_t kGroupIds[] = {1, 6, 7};
constexpr uint32_t kScratchOffset = 5;
constexpr uint32_t kScratchOffsetMask = ~0x3ffu;

}  // namespace

Thread::Thread(const Context& context, const llvm::Function& kernel, const std::vector<uint32_t>& pushed_dwords)
    : context_(context) {
  machine::Builder& builder = context.builder;
  unsigned dimensions = context.grid.has_all_local_ids ? 3 : 0;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
    if (ir::CalledPrimitive(instruction) == Primitive::kLocalId)
      dimensions = std::max(dimensions, ir::LiteralOperand(instruction) + 1);
  }
  while (local_ids_.size() < dimensions) {
    local_ids_.push_back(builder.Share(builder.Input(Type::kUW, inputs_end_, false)));
    inputs_end_ += builder.program().variables[local_ids_.back().variable].bytes;
  }
  for (const uint32_t index : pushed_dwords) {
    arguments_[index] = builder.Input(Type::kD, inputs_end_, true);
    inputs_end_ += 4;
  }
}

// The primitives that return more than 32 bits are seen through their casts.
void Thread::ReadId(const llvm::Instruction& cast, const llvm::CallInst& call) {
  Values& values = context_.values;
  machine::Builder& builder = context_.builder;
  const Primitive primitive = *ir::CalledPrimitive(call);
  if (primitive == Primitive::kGroupId)
    return values.Alias(&cast, machine::Program::HeaderDword(kGroupIds[ir::LiteralOperand(call)]));
  if (primitive == Primitive::kLocalId) {
    const Ref& ids = local_ids_[ir::LiteralOperand(call)];
    return values.DefineFolded(&cast, values.IsScalar(&cast) ? ids.Lane(0) : ids, kUnsignedWord);
  }
  const Ref scratch = builder.Temporary(Type::kD, true);
  builder.Compute(Opcode::kAnd, scratch, machine::Program::HeaderDword(kScratchOffset), Ref::Dword(kScratchOffsetMask));
  builder.Compute(Opcode::kAdd, values.Define(&cast), scratch, {.kind = Ref::Kind::kSpillBytes, .type = Type::kD});
}

void Thread::Lane(const llvm::Instruction& call) {
  machine::Builder& builder = context_.builder;
  const Ref indices = builder.Share(builder.Temporary(Type::kUW, false));
  builder.Append({.action = Action::kLaneIndices, .destination = indices}, false);
  context_.values.DefineFolded(&call, indices, kUnsignedWord);
}

void Thread::Shuffle(const llvm::Instruction& call) {
  Values& values = context_.values;
  machine::Builder& builder = context_.builder;
  Ref source = values.Plain(call.getOperand(0));
  const Ref lane = values.Integer(call.getOperand(1), true, 0);
  if (source.IsScalar()) return values.Alias(&call, source);
  if (lane.IsImmediate()) {
    const uint32_t index = lane.immediate % builder.width();
    const Ref word = values.Operand(call.getOperand(0), kUnsignedWord);
    if (word.type == Type::kUW) return values.DefineFolded(&call, builder.Share(word).Lane(index), kUnsignedWord);
    return values.Alias(&call, builder.Share(source).Lane(index));
  }
  if (!builder.program().IsWhole(source)) {
    const Ref copy = builder.Temporary(Type::kD, false);
    builder.Move(copy, source);
    source = copy;
  }
  // The mask keeps a lane that is out of range inside the source.
  const bool is_scalar = values.IsScalar(&call);
  const Ref scaled = builder.Temporary(Type::kD, is_scalar);
  const Ref offset = builder.Temporary(Type::kD, is_scalar);
  builder.Compute(Opcode::kShl, scaled, lane, Ref::Dword(2));
  builder.Compute(Opcode::kAnd, offset, scaled, Ref::Dword((builder.width() - 1) * 4));
  builder.Append(
      {.action = Action::kShuffle, .destination = values.Define(&call), .sources = {builder.Share(source), offset}},
      is_scalar);
}

void Thread::Ballot(const llvm::Instruction& call) {
  Values& values = context_.values;
  Ref predicate = values.Plain(call.getOperand(0));
  if (predicate.IsImmediate() && predicate.immediate == 0) return values.Alias(&call, predicate);
  if (const auto* widened = llvm::dyn_cast<llvm::ZExtInst>(call.getOperand(0)))
    predicate = values.Plain(widened->getOperand(0));
  context_.builder.Append({.action = Action::kBallot,
                           .flag = context_.flags.Take(),
                           .destination = values.Define(&call),
                           .sources = {predicate}},
                          true);
}

bool Thread::Select(const llvm::Instruction& instruction) {
  if (lowering::CalledNative(instruction) == lowering::Native::kArgument) {
    context_.values.Alias(&instruction, arguments_.lookup(ir::LiteralOperand(instruction)));
    return true;
  }
  if (llvm::isa<llvm::TruncInst, llvm::PtrToIntInst>(instruction) &&
      !instruction.getOperand(0)->getType()->isIntegerTy(32) && ir::CalledPrimitive(*instruction.getOperand(0))) {
    ReadId(instruction, *llvm::cast<llvm::CallInst>(instruction.getOperand(0)));
    return true;
  }
  const std::optional<Primitive> primitive = ir::CalledPrimitive(instruction);
  if (primitive == Primitive::kLane) {
    Lane(instruction);
  } else if (primitive == Primitive::kShuffle) {
    Shuffle(instruction);
  } else if (primitive == Primitive::kBallot) {
    Ballot(instruction);
  } else {
    return primitive == Primitive::kLocalId || primitive == Primitive::kGroupId ||
           primitive == Primitive::kPrivateMemory;
  }
  return true;
}

}  // namespace heddle::gen::select
