// Loads, stores, copies and addresses.
#include <bit>

#include "isa_backend/spirv/table.h"
#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;
using llvm::Value;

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

}  // namespace heddle::spirv
