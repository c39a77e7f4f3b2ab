// Loads, stores, addresses and atomics.
#include <bit>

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

// From the optional memory operands that start at `index`.
struct Access {
  Access(const Instruction& in, size_t index) : is_volatile(Has(in[index], spv::MemoryAccessMask::Volatile)) {
    if (Has(in[index], spv::MemoryAccessMask::Aligned) && std::has_single_bit(in[index + 1]))
      alignment = llvm::Align(in[index + 1]);
  }

  bool is_volatile;
  llvm::MaybeAlign alignment;
};

// Each part of an array or struct becomes an instruction.
constexpr uint64_t kMaxWholeAccessBytes = 64 << 10;

// Visits the scalars and vectors in a type, with their indices, their address and its alignment. The back ends expect
// no loads or stores of anything larger, since clang never emits them.
class PartWalker {
 public:
  using Visitor = llvm::function_ref<void(llvm::Type*, llvm::ArrayRef<unsigned> path, Value* address, llvm::Align)>;

  PartWalker(Translation& t, Value* pointer, Visitor visit)
      : t_(t), layout_(t.module().getDataLayout()), pointer_(pointer), visit_(visit) {}

  void Run(llvm::Type* type, const Access& access) {
    if (layout_.getTypeAllocSize(type) > kMaxWholeAccessBytes) {
      t_.Fail("over 64 KiB is loaded or stored as one value");
      return;
    }
    alignment_ = access.alignment.value_or(layout_.getABITypeAlign(type));
    Walk(type, 0);
  }

 private:
  void Walk(llvm::Type* type, uint64_t offset) {
    if (!type->isAggregateType()) {
      Builder& b = t_.builder();
      return visit_(type, path_, offset == 0 ? pointer_ : b.CreateInBoundsPtrAdd(pointer_, b.getInt64(offset)),
                    llvm::commonAlignment(alignment_, offset));
    }
    if (layout_.getTypeAllocSize(type) == 0) return;
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    for (unsigned i = 0; i < (record ? record->getNumElements() : type->getArrayNumElements()); ++i) {
      llvm::Type* part = type->getContainedType(record ? i : 0);
      path_.push_back(i);
      Walk(part, offset + (record ? layout_.getStructLayout(record)->getElementOffset(i)
                                  : i * layout_.getTypeAllocSize(part)));
      path_.pop_back();
    }
  }

  Translation& t_;
  const llvm::DataLayout& layout_;
  Value* pointer_;
  Visitor visit_;
  llvm::Align alignment_;
  llvm::SmallVector<unsigned, 4> path_;
};

Value* LoadInParts(Translation& t, llvm::Type* type, Value* pointer, const Access& access) {
  Value* whole = llvm::UndefValue::get(type);
  PartWalker(t, pointer,
             [&](llvm::Type* part_type, llvm::ArrayRef<unsigned> path, Value* address, llvm::Align alignment) {
               Value* part = t.builder().CreateAlignedLoad(part_type, address, alignment, access.is_volatile);
               whole = path.empty() ? part : t.builder().CreateInsertValue(whole, part, path);
             })
      .Run(type, access);
  return whole;
}

Value* StoreInParts(Translation& t, Value* whole, Value* pointer, const Access& access) {
  if (llvm::isa<llvm::ConstantAggregateZero>(whole) && whole->getType()->isAggregateType()) {
    const uint64_t bytes = t.module().getDataLayout().getTypeAllocSize(whole->getType());
    return t.builder().CreateMemSet(pointer, t.builder().getInt8(0), bytes, access.alignment, access.is_volatile);
  }
  PartWalker(t, pointer, [&](llvm::Type*, llvm::ArrayRef<unsigned> path, Value* address, llvm::Align alignment) {
    t.builder().CreateAlignedStore(path.empty() ? whole : t.builder().CreateExtractValue(whole, path), address,
                                   alignment, access.is_volatile);
  }).Run(whole->getType(), access);
  return whole;
}

uint64_t PointeeBytes(Translation& t, uint32_t pointer) {
  return t.module().getDataLayout().getTypeAllocSize(t.Pointee(pointer));
}

Value* AccessChain(Translation& t, const Instruction& in) {
  Builder& b = t.builder();
  const bool has_element = in.op == OpPtrAccessChain || in.op == OpInBoundsPtrAccessChain;
  llvm::SmallVector<Value*, 4> indices = {has_element ? t.Integer(in[1]) : b.getInt32(0)};
  llvm::Type* part = t.Pointee(in[0]);
  for (uint32_t id : in.From(1 + has_element)) {
    indices.push_back(part->isStructTy() ? b.getInt32(t.Literal(id)) : t.Integer(id));
    part = llvm::GetElementPtrInst::getTypeAtIndex(part, indices.back());
    if (!part) return t.Fail("an index does not fit the type");
  }
  const bool is_in_bounds = in.op == OpInBoundsAccessChain || in.op == OpInBoundsPtrAccessChain;
  return b.CreateGEP(t.Pointee(in[0]), t.Pointer(in[0]), indices, "",
                     is_in_bounds ? llvm::GEPNoWrapFlags::inBounds() : llvm::GEPNoWrapFlags::none());
}

// A second set of memory operands, for the source, may follow, so the first alignment says nothing about that.
Value* Copy(Translation& t, const Instruction& in, Value* bytes, size_t access_index) {
  const Access access(in, access_index);
  const bool has_one_set = in.operands.size() <= access_index + 2;
  return t.builder().CreateMemCpy(t.Pointer(in[0]), access.alignment, t.Pointer(in[1]),
                                  has_one_set ? access.alignment : llvm::MaybeAlign(), bytes, access.is_volatile);
}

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

Value* TranslateMemory(Translation& t, const Instruction& in) {
  Builder& b = t.builder();
  switch (in.op) {
    case OpLoad:
      return LoadInParts(t, t.SizedType(in.type), t.Pointer(in[0]), Access(in, 1));
    case OpStore:
      return StoreInParts(t, t.Value(in[1]), t.Pointer(in[0]), Access(in, 2));
    case OpCopyMemory:
      return Copy(t, in, b.getInt64(PointeeBytes(t, in[0])), 2);
    case OpCopyMemorySized:
      return Copy(t, in, t.Integer(in[2]), 3);
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
      return AccessChain(t, in);
    case OpPtrDiff:
      return b.CreateSExtOrTrunc(b.CreatePtrDiff(t.Pointee(in[0]), t.Pointer(in[0]), t.Pointer(in[1])),
                                 t.Type(in.type));
    case OpSizeOf:
      return b.getInt32(PointeeBytes(t, in[0]));
    default:
      return nullptr;
  }
}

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
