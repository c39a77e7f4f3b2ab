// Atomic operations and fences.
#include "isa_backend/spirv/table.h"
#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;
using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Value;

constexpr std::pair<spv::Op, AtomicRMWInst::BinOp> kUpdates[] = {
    {OpAtomicExchange, AtomicRMWInst::Xchg}, {OpAtomicIAdd, AtomicRMWInst::Add},  {OpAtomicISub, AtomicRMWInst::Sub},
    {OpAtomicSMin, AtomicRMWInst::Min},      {OpAtomicUMin, AtomicRMWInst::UMin}, {OpAtomicSMax, AtomicRMWInst::Max},
    {OpAtomicUMax, AtomicRMWInst::UMax},     {OpAtomicAnd, AtomicRMWInst::And},   {OpAtomicOr, AtomicRMWInst::Or},
    {OpAtomicXor, AtomicRMWInst::Xor},
};

// Any order but relaxed is taken as sequentially consistent.
AtomicOrdering OrderOf(Translation& t, uint32_t semantics) {
  constexpr uint32_t kOrderBits = 0x1e;
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(t.Value(semantics));
  return known && (known->getZExtValue() & kOrderBits) == 0 ? AtomicOrdering::Monotonic
                                                            : AtomicOrdering::SequentiallyConsistent;
}

// The operands of every atomic start with a pointer, a scope, which counts as the widest, and semantics.
class Atomic {
 public:
  Atomic(Translation& t, const Instruction& in, llvm::Type* type)
      : b_(t.builder()),
        pointer_(t.Pointer(in[0])),
        order_(OrderOf(t, in[2])),
        type_(type),
        word_(b_.getIntNTy(type->getScalarSizeInBits() == 64 ? 64 : 32)) {}

  Value* Load() {
    llvm::LoadInst* load = b_.CreateAlignedLoad(word_, pointer_, alignment());
    load->setAtomic(order_);
    return b_.CreateBitCast(load, type_);
  }

  Value* Store(Value* x) {
    llvm::StoreInst* store = b_.CreateAlignedStore(b_.CreateBitCast(x, word_), pointer_, alignment());
    store->setAtomic(order_);
    return store;
  }

  Value* Update(AtomicRMWInst::BinOp operation, Value* x) {
    return b_.CreateBitCast(b_.CreateAtomicRMW(operation, pointer_, b_.CreateBitCast(x, word_), alignment(), order_),
                            type_);
  }

  Value* Add(int step) { return Update(AtomicRMWInst::Add, llvm::ConstantInt::getSigned(word_, step)); }

  Value* CompareExchange(Value* expected, Value* x) {
    Value* outcome = b_.CreateAtomicCmpXchg(pointer_, b_.CreateBitCast(expected, word_), b_.CreateBitCast(x, word_),
                                            alignment(), order_, order_);
    return b_.CreateBitCast(b_.CreateExtractValue(outcome, 0), type_);
  }

 private:
  llvm::Align alignment() const { return llvm::Align(word_->getIntegerBitWidth() / 8); }

  Builder& b_;
  Value* pointer_;
  AtomicOrdering order_;
  llvm::Type* type_;
  llvm::Type* word_;
};

}  // namespace

Value* TranslateAtomic(Translation& t, const Instruction& in) {
  Builder& b = t.builder();
  if (const auto* operation = Find(kUpdates, in.op))
    return Atomic(t, in, t.Type(in.type)).Update(*operation, t.Value(in[3]));
  switch (in.op) {
    case OpAtomicLoad:
      return Atomic(t, in, t.Type(in.type)).Load();
    case OpAtomicStore:
      return Atomic(t, in, t.Value(in[3])->getType()).Store(t.Value(in[3]));
    case OpAtomicIIncrement:
      return Atomic(t, in, t.Type(in.type)).Add(1);
    case OpAtomicIDecrement:
      return Atomic(t, in, t.Type(in.type)).Add(-1);
    case OpAtomicCompareExchange:
    case OpAtomicCompareExchangeWeak:
      return Atomic(t, in, t.Type(in.type)).CompareExchange(t.Value(in[5]), t.Value(in[4]));
    case OpAtomicFlagTestAndSet:
      return b.CreateIsNotNull(Atomic(t, in, b.getInt32Ty()).Update(AtomicRMWInst::Xchg, b.getInt32(1)));
    case OpAtomicFlagClear:
      return Atomic(t, in, b.getInt32Ty()).Store(b.getInt32(0));
    case OpMemoryBarrier:
      return b.CreateFence(AtomicOrdering::SequentiallyConsistent);
    default:
      return nullptr;
  }
}

}  // namespace heddle::spirv
