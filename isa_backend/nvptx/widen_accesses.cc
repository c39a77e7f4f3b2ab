#include "isa_backend/nvptx/widen_accesses.h"

#include <bit>

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/analysis/access_groups.h"
#include "isa_backend/analysis/address_form.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

namespace heddle::nvptx {
namespace {

using llvm::Value;
using Member = analysis::AccessGroup::Member;
using Members = llvm::ArrayRef<Member>;

constexpr int64_t kWidestBytes = 16;
constexpr int64_t kWordBytes = 4;

// An address is `remainder` past a multiple of `modulus`, which is a power of two.
struct Phase {
  int64_t modulus;
  int64_t remainder;
};

int64_t LowestBit(int64_t value) { return value & -value; }

int64_t KnownDivisor(const Value* value, const llvm::DataLayout& layout) {
  const auto primitive = ir::CalledPrimitive(*value);
  if (primitive == ir::Primitive::kLocalMemory) return LowestBit(ir::LiteralOperand(*value) | kWidestBytes);
  if (primitive && value->getType()->isPointerTy()) return kWidestBytes;
  static_assert(kWidestBytes <= kMaxTypeAlignment);
  return int64_t{1} << std::min<size_t>(llvm::computeKnownBits(value, layout).countMinTrailingZeros(),
                                        llvm::ConstantLog2<kWidestBytes>());
}

// Of the group's lowest member.
Phase PhaseOf(const analysis::AccessGroup& group, const LaunchAssumptions& assumptions) {
  llvm::Instruction* lowest = group.members.front().access;
  const llvm::DataLayout& layout = lowest->getDataLayout();
  const analysis::AddressForm form =
      analysis::DecomposeAddress(llvm::getLoadStorePointerOperand(lowest), layout, assumptions.small_buffers);
  const auto root = ir::CalledPrimitive(*form.root);
  const bool is_buffer = root == ir::Primitive::kGlobalBuffer || root == ir::Primitive::kConstantBuffer;
  Phase phase = {is_buffer && !assumptions.whole_buffers ? 1 : KnownDivisor(form.root, layout), form.displacement};
  for (const auto& [term, factor] : form.terms)
    phase.modulus = std::min(phase.modulus, LowestBit(factor | kWidestBytes) * KnownDivisor(term, layout));
  for (const Member& member : group.members) {
    const int64_t stated = llvm::getLoadStoreAlignment(member.access).value();
    if (stated > phase.modulus) phase = {std::min(stated, kWidestBytes), -member.offset};
  }
  return phase;
}

// One aligned access of `bytes`, which starts at `offset` in the members' group.
class WideAccess {
 public:
  WideAccess(Members members, int64_t offset, int64_t bytes, int64_t element_bytes)
      : members_(members),
        leader_(analysis::Leader(members)),
        builder_(leader_.access),
        offset_(offset),
        alignment_(bytes),
        word_bytes_(std::min(bytes, std::max(kWordBytes, element_bytes))),
        element_type_(builder_.getIntNTy(8 * element_bytes)),
        type_(llvm::FixedVectorType::get(builder_.getIntNTy(8 * word_bytes_), bytes / word_bytes_)) {}

  void Replace() {
    Value* address = builder_.CreatePtrAdd(llvm::getLoadStorePointerOperand(leader_.access),
                                           builder_.getInt64(offset_ - leader_.offset));
    llvm::isa<llvm::LoadInst>(leader_.access) ? Load(address) : Store(address);
    for (const Member& member : members_) member.access->eraseFromParent();
  }

 private:
  uint64_t WordOf(const Member& member) const { return (member.offset - offset_) / word_bytes_; }
  uint64_t ShiftOf(const Member& member) const { return (member.offset - offset_) % word_bytes_ * 8; }

  void Load(Value* address) {
    llvm::LoadInst* words = builder_.CreateAlignedLoad(type_, address, alignment_);
    words->copyMetadata(*leader_.access, llvm::LLVMContext::MD_invariant_load);
    for (const Member& member : members_) {
      Value* bits = builder_.CreateLShr(builder_.CreateExtractElement(words, WordOf(member)), ShiftOf(member));
      member.access->replaceAllUsesWith(
          builder_.CreateBitCast(builder_.CreateTrunc(bits, element_type_), member.access->getType()));
    }
  }

  void Store(Value* address) {
    Value* words = llvm::PoisonValue::get(type_);
    Value* word = nullptr;
    for (const Member& member : members_) {
      Value* bits = builder_.CreateBitCast(member.access->getOperand(0), element_type_);
      // One unset piece must not poison the others.
      if (element_type_ != type_->getElementType())
        bits = builder_.CreateZExt(builder_.CreateFreeze(bits), type_->getElementType());
      word = ShiftOf(member) == 0 ? bits : builder_.CreateOr(word, builder_.CreateShl(bits, ShiftOf(member)));
      words = builder_.CreateInsertElement(words, word, WordOf(member));
    }
    builder_.CreateAlignedStore(words, address, alignment_);
  }

  Members members_;
  const Member& leader_;
  llvm::IRBuilder<> builder_;
  int64_t offset_;
  llvm::Align alignment_;
  int64_t word_bytes_;
  llvm::IntegerType* element_type_;
  llvm::FixedVectorType* type_;
};

// A load may take unused bytes along: they share an aligned block with used ones, so they exist.
void WidenGroup(const analysis::AccessGroup& group, const Phase& phase) {
  const bool is_store = llvm::isa<llvm::StoreInst>(group.members.front().access);
  const int64_t element_bytes = group.element_bytes;
  if (phase.remainder % element_bytes != 0) return;
  for (Members rest = group.members; !rest.empty();) {
    size_t taken = 1;
    for (int64_t bytes = phase.modulus; bytes > element_bytes && taken == 1; bytes /= 2) {
      const int64_t start = rest.front().offset - ((rest.front().offset + phase.remainder) & (bytes - 1));
      const Members inside = rest.take_while([&](const Member& member) { return member.offset < start + bytes; });
      const int64_t used = std::ssize(inside) * element_bytes;
      if (is_store ? used < bytes : used <= bytes / 2) continue;
      WideAccess(inside, start, bytes, element_bytes).Replace();
      taken = inside.size();
    }
    rest = rest.drop_front(taken);
  }
}

bool IsCandidate(llvm::Instruction& access) {
  const llvm::Type* type = llvm::getLoadStoreType(&access);
  const unsigned bits = type->getScalarSizeInBits();
  return !type->isVectorTy() && bits >= 8 && std::has_single_bit(bits) &&
         llvm::getLoadStoreAddressSpace(&access) != ir::kPrivate;
}

}  // namespace

void WidenAccesses(llvm::Function& kernel, transforms::PassRunner& passes, const LaunchAssumptions& assumptions) {
  llvm::AAResults& aliases = passes.FreshAnalyses().getResult<llvm::AAManager>(kernel);
  for (llvm::BasicBlock& block : kernel) {
    for (const auto& group : analysis::FindAccessGroups(block, aliases, assumptions.small_buffers, IsCandidate)) {
      if (group.members.size() > 1) WidenGroup(group, PhaseOf(group, assumptions));
    }
  }
}

}  // namespace heddle::nvptx
