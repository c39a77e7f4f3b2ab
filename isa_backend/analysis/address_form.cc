#include "isa_backend/analysis/address_form.h"

#include "isa_backend/analysis/memory_objects.h"
#include "isa_backend/ir/address_space.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

namespace heddle::analysis {
namespace {

namespace match = llvm::PatternMatch;

constexpr unsigned kNarrowBits = 32;

class Decomposer {
 public:
  explicit Decomposer(bool is_narrow) : bits_(is_narrow ? kNarrowBits : 64) {}

  void AddConstant(uint64_t value) { displacement_ += value; }

  void Add(llvm::Value* value, uint64_t factor) {
    const unsigned width = value->getType()->getIntegerBitWidth();
    if (const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(value); literal && width <= 64) {
      AddConstant(literal->getSExtValue() * factor);
    } else if (width < bits_ || width > 64 || --budget_ < 0 || !LookThrough(value, factor)) {
      factors_[value] += factor;
    }
  }

  void Finish(AddressForm& form) const {
    form.displacement = llvm::SignExtend64(displacement_, bits_);
    for (const auto& [term, factor] : factors_) {
      if (const int64_t wrapped = llvm::SignExtend64(factor, bits_)) form.terms.emplace_back(term, wrapped);
    }
  }

 private:
  bool LookThrough(llvm::Value* value, uint64_t factor) {
    llvm::Value* a = nullptr;
    llvm::Value* b = nullptr;
    uint64_t literal = 0;
    if (match::match(value, match::m_AddLike(match::m_Value(a), match::m_Value(b)))) {
      Add(a, factor);
      Add(b, factor);
    } else if (match::match(value, match::m_Sub(match::m_Value(a), match::m_Value(b)))) {
      Add(a, factor);
      Add(b, -factor);
    } else if (match::match(value, match::m_Mul(match::m_Value(a), match::m_ConstantInt(literal)))) {
      Add(a, factor * literal);
    } else if (match::match(value, match::m_Shl(match::m_Value(a), match::m_ConstantInt(literal))) && literal < 64) {
      Add(a, factor << literal);
    } else if (llvm::Value* source = SameLowBits(value)) {
      Add(source, factor);
    } else {
      return false;
    }
    return true;
  }

  // The operand of a cast between 32 and 64 bits, in each of the ways that LLVM spells one.
  llvm::Value* SameLowBits(llvm::Value* value) const {
    llvm::Value* source = nullptr;
    const auto any = match::m_Value(source);
    const auto half = match::m_SpecificInt(kNarrowBits);
    const bool is_cast = match::match(value, match::m_ZExtOrSExt(any)) || match::match(value, match::m_Trunc(any)) ||
                         match::match(value, match::m_And(any, match::m_SpecificInt(UINT32_MAX))) ||
                         match::match(value, match::m_AShr(match::m_Shl(any, half), half));
    return bits_ == kNarrowBits && is_cast && source->getType()->getIntegerBitWidth() >= kNarrowBits ? source : nullptr;
  }

  unsigned bits_;
  int budget_ = 96;  // Enough for the chain of increments in an unrolled loop; bounds the work on hash-like indices.
  uint64_t displacement_ = 0;
  llvm::SmallMapVector<llvm::Value*, uint64_t, 4> factors_;
};

bool IsInSmallObject(llvm::Value* pointer, bool small_buffers) {
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  return space == ir::kLocal || space == ir::kPrivate || (small_buffers && UniqueObject(pointer));
}

}  // namespace

bool AddressForm::DiffersByConstant(const AddressForm& other) const {
  return root == other.root && is_narrow == other.is_narrow && std::ranges::is_permutation(terms, other.terms);
}

AddressForm DecomposeAddress(llvm::Value* pointer, const llvm::DataLayout& layout, bool small_buffers) {
  AddressForm form = {.root = pointer, .is_narrow = IsInSmallObject(pointer, small_buffers)};
  Decomposer decomposer(form.is_narrow);
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(form.root)) {
    const unsigned bits = layout.getIndexTypeSizeInBits(step->getType());
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indices;
    llvm::APInt constant(bits, 0);
    if (!step->collectOffset(layout, bits, indices, constant)) break;
    decomposer.AddConstant(constant.getSExtValue());
    for (const auto& [index, scale] : indices) decomposer.Add(index, scale.getSExtValue());
    form.root = step->getPointerOperand();
  }
  decomposer.Finish(form);
  return form;
}

}  // namespace heddle::analysis
