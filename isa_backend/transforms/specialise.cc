#include "isa_backend/transforms/specialise.h"

#include <optional>

#include "isa_backend/analysis/memory_objects.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/ConstantRange.h"
#include "platform/base/arithmetic.h"

namespace heddle::transforms {
namespace {

using ir::Primitive;

struct Range {
  uint64_t lowest;
  uint64_t highest;
};

class Ranges {
 public:
  Ranges(const TargetInfo& target, const KernelAbi& abi, const LaunchAssumptions& assumptions)
      : target_(target), abi_(abi), assumptions_(assumptions) {}

  std::optional<Range> Of(Primitive primitive, const llvm::CallInst& call) const {
    switch (primitive) {
      case Primitive::kGlobalOffset:
        return GlobalOffset(ir::LiteralOperand(call));
      case Primitive::kGlobalSize:
        return GlobalSize(ir::LiteralOperand(call));
      case Primitive::kLocalSize:
        return LocalSize(ir::LiteralOperand(call));
      case Primitive::kNumGroups:
        return NumGroups(ir::LiteralOperand(call));
      case Primitive::kGlobalId:
        return GlobalId(ir::LiteralOperand(call));
      case Primitive::kLocalId:
        return Below(LocalSize(ir::LiteralOperand(call)));
      case Primitive::kGroupId:
        return Below(NumGroups(ir::LiteralOperand(call)));
      case Primitive::kWorkDim:
        return assumptions_.work_dim != 0 ? Exactly(assumptions_.work_dim) : Range{1, 3};
      case Primitive::kMaxSubGroupSize:
        return Exactly(abi_.sub_group_size);
      case Primitive::kSubGroupLocalId:
        return Below(Exactly(abi_.sub_group_size));
      default:
        return std::nullopt;
    }
  }

 private:
  static Range Exactly(uint64_t value) { return {value, value}; }
  static Range Below(const Range& size) { return {0, size.highest - 1}; }

  bool IsUnused(unsigned dimension) const { return assumptions_.work_dim != 0 && dimension >= assumptions_.work_dim; }
  uint64_t GridLimit() const { return assumptions_.small_grid ? kSmallGridLimit : UINT64_MAX; }

  Range GlobalOffset(unsigned dimension) const {
    return assumptions_.zero_offset || IsUnused(dimension) ? Exactly(0) : Range{0, GridLimit() - 1};
  }

  Range GlobalSize(unsigned dimension) const {
    if (assumptions_.global_size) return Exactly((*assumptions_.global_size)[dimension]);
    return {1, IsUnused(dimension) ? 1 : GridLimit()};
  }

  Range LocalSize(unsigned dimension) const {
    if (assumptions_.local_size) return Exactly((*assumptions_.local_size)[dimension]);
    return {1, IsUnused(dimension) ? 1 : target_.max_work_group_size};
  }

  Range NumGroups(unsigned dimension) const {
    const Range global = GlobalSize(dimension);
    const Range local = LocalSize(dimension);
    return {DivideRoundingUp(global.lowest, local.highest), DivideRoundingUp(global.highest, local.lowest)};
  }

  Range GlobalId(unsigned dimension) const {
    return GlobalOffset(dimension).highest == 0 ? Below(GlobalSize(dimension)) : Range{0, GridLimit() - 1};
  }

  const TargetInfo& target_;
  const KernelAbi& abi_;
  const LaunchAssumptions& assumptions_;
};

}  // namespace

void Specialise(llvm::Function& function, const TargetInfo& target, const KernelAbi& abi,
                const LaunchAssumptions& assumptions) {
  if (assumptions.disjoint_buffers) analysis::MarkBuffersDisjoint(function);
  const Ranges ranges(target, abi, assumptions);
  ir::ReplacePrimitives(function, [&](llvm::IRBuilderBase&, Primitive primitive, llvm::CallInst& call) -> llvm::Value* {
    const std::optional<Range> range = ranges.Of(primitive, call);
    if (!range) return nullptr;
    if (range->lowest == range->highest) return llvm::ConstantInt::get(call.getType(), range->lowest);
    const unsigned bits = call.getType()->getIntegerBitWidth();
    call.addRangeRetAttr({llvm::APInt(bits, range->lowest), llvm::APInt(bits, range->highest) + 1});
    return nullptr;
  });
}

}  // namespace heddle::transforms
