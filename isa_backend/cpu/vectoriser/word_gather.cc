// Reading the aligned word, or the aligned vector, around an element is safe: it lies in the same page.
#include "isa_backend/cpu/vectoriser/word_gather.h"

#include "isa_backend/cpu/vectoriser/permute.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

namespace heddle::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr int kWordBytes = 4;
constexpr int kMaxDepth = 8;

// Whether the value is likely to differ little between lanes, as id / 2, id ^ 1 and (int)(id * scale) do.
bool VariesSlowly(const VectorBuilder& builder, const Value* value, int depth = 0) {
  if (const std::optional<int64_t> step = builder.ShapeOf(value).lanes().step) return std::abs(*step) <= 2;
  const auto* instruction = llvm::cast<Instruction>(value);
  const bool may_stretch = instruction->getOpcode() == Instruction::Mul || instruction->getOpcode() == Instruction::Shl;
  if (depth == kMaxDepth || may_stretch || llvm::isa<llvm::PHINode>(value) || instruction->mayReadOrWriteMemory() ||
      ir::CalledPrimitive(*value)) {
    return false;
  }
  return llvm::all_of(instruction->operand_values(),
                      [&](const Value* operand) { return VariesSlowly(builder, operand, depth + 1); });
}

bool IsLikelyInWindow(const RecordAccess& access) {
  const VectorBuilder& builder = access.builder;
  // Where there is a step, this is the path for when it has failed, or for a long one.
  if (access.addresses.step() || builder.lanes() * 32 != builder.target().vector_bits) return false;
  const analysis::AddressForm& form = access.addresses.form();
  return builder.ShapeOf(form.root).lanes().IsUniform() && llvm::all_of(form.terms, [&](const auto& term) {
           return builder.ShapeOf(term.first).lanes().IsUniform() ||
                  (std::abs(term.second) <= kWordBytes && VariesSlowly(builder, term.first));
         });
}

class WordGather {
 public:
  explicit WordGather(const RecordAccess& access)
      : builder_(access.builder), mask_(access.mask), line_bytes_(builder_.lanes() * kWordBytes) {
    // From here on, offsets are aligned as their addresses are.
    Value* anchor = access.addresses.Anchor();
    Value* skew = builder_.CreateAnd(builder_.CreatePtrToInt(anchor, builder_.getInt32Ty()), line_bytes_ - 1);
    anchor_ = builder_.CreatePtrAdd(anchor, builder_.CreateNeg(builder_.CreateZExt(skew, builder_.getInt64Ty())));
    offsets_ = builder_.CreateFreeze(
        builder_.CreateAdd(access.addresses.Offsets(access.part, access.offsets.front()), builder_.Splat(skew)));
  }

  Value* ByInstruction() {
    llvm::Type* type = offsets_->getType();
    return builder_.CreateMaskedGather(type, At(builder_.CreateAnd(offsets_, ~uint32_t{kWordBytes - 1})),
                                       llvm::Align(kWordBytes), mask_, llvm::Constant::getNullValue(type));
  }

  // Two loads and a permute serve if every lane is in lane 0's vector or the next.
  Value* ByWindowIfPossible() {
    Value* start = builder_.CreateAnd(builder_.CreateExtractElement(offsets_, uint64_t{0}), ~(line_bytes_ - 1));
    Value* within = builder_.CreateSub(offsets_, builder_.Splat(start));
    const auto any_from = [&](uint32_t bytes) {
      return builder_.Any(
          builder_.CreateAnd(builder_.CreateICmpUGE(within, builder_.Splat(builder_.getInt32(bytes))), mask_));
    };
    Value* fits = builder_.CreateAnd(builder_.CreateNot(any_from(2 * line_bytes_)),
                                     builder_.CreateExtractElement(mask_, uint64_t{0}));
    return builder_.IfElse(
        fits,
        [&]() -> Values {
          Value* second = builder_.CreateSelect(any_from(line_bytes_),
                                                builder_.CreateAdd(start, builder_.getInt32(line_bytes_)), start);
          Value* window = llvm::concatenateVectors(builder_, {LoadLine(start), LoadLine(second)});
          return {Permute(builder_, window, builder_.CreateLShr(within, 2))};
        },
        [&]() -> Values { return {ByInstruction()}; })[0];
  }

  Value* ElementsOf(Value* words, unsigned element_bits) {
    if (element_bits == 32) return words;
    words = builder_.CreateLShr(words, builder_.CreateShl(builder_.CreateAnd(offsets_, kWordBytes - 1), 3));
    return builder_.CreateTrunc(words, words->getType()->getWithNewBitWidth(element_bits));
  }

 private:
  Value* At(Value* offset) {
    return builder_.CreatePtrAdd(anchor_, builder_.CreateSExt(offset, offset->getType()->getWithNewBitWidth(64)));
  }
  Value* LoadLine(Value* offset) {
    return builder_.CreateAlignedLoad(offsets_->getType(), At(offset), llvm::Align(kWordBytes));
  }

  VectorBuilder& builder_;
  Value* mask_;
  uint32_t line_bytes_;
  Value* anchor_;
  Value* offsets_;
};

}  // namespace

bool CanGatherWords(const RecordAccess& access) {
  // Whole words need none of this unless a window may serve.
  const bool pays =
      access.element_bytes() < kWordBytes || (access.element_bytes() == kWordBytes && IsLikelyInWindow(access));
  return pays && !access.is_store() && access.is_aligned && access.addresses.Anchor();
}

Value* GatherWords(const RecordAccess& access) {
  WordGather gather(access);
  Value* words = IsLikelyInWindow(access) ? gather.ByWindowIfPossible() : gather.ByInstruction();
  return access.builder.CreateBitCast(gather.ElementsOf(words, access.element_bytes() * 8),
                                      access.builder.Widen(access.element));
}

}  // namespace heddle::cpu
