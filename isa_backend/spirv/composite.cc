// Building vectors, arrays and structs, and taking them apart.
#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;
using llvm::Value;

uint64_t PartCount(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : type->isStructTy() ? type->getStructNumElements() : 0;
}

Value* ExtractPart(Translation& t, Value* whole, uint32_t index) {
  if (index >= PartCount(whole->getType())) return t.Fail("an index is out of range");
  return whole->getType()->isVectorTy() ? t.builder().CreateExtractElement(whole, index)
                                        : t.builder().CreateExtractValue(whole, index);
}

Value* InsertPart(Translation& t, Value* whole, Value* part, uint32_t index) {
  if (index >= PartCount(whole->getType())) return t.Fail("an index is out of range");
  return whole->getType()->isVectorTy() ? t.builder().CreateInsertElement(whole, part, index)
                                        : t.builder().CreateInsertValue(whole, part, index);
}

Value* Extract(Translation& t, Value* whole, std::span<const uint32_t> path) {
  for (uint32_t index : path) whole = ExtractPart(t, whole, index);
  return whole;
}

Value* Insert(Translation& t, Value* whole, Value* part, std::span<const uint32_t> path) {
  if (path.empty()) return part;
  if (path.size() > 1) part = Insert(t, ExtractPart(t, whole, path[0]), part, path.subspan(1));
  return InsertPart(t, whole, part, path[0]);
}

// A vector may be made of smaller ones.
llvm::SmallVector<Value*, 16> Elements(Translation& t, std::span<const uint32_t> ids) {
  llvm::SmallVector<Value*, 16> elements;
  for (Value* value : t.Values(ids)) {
    if (!value->getType()->isVectorTy()) elements.push_back(value);
    for (uint32_t i = 0; value->getType()->isVectorTy() && i < PartCount(value->getType()); ++i)
      elements.push_back(ExtractPart(t, value, i));
  }
  return elements;
}

Value* Assemble(Translation& t, llvm::Type* type, llvm::ArrayRef<Value*> parts) {
  Value* whole = llvm::UndefValue::get(type);
  for (const auto [index, part] : llvm::enumerate(parts)) {
    if (part) whole = InsertPart(t, whole, part, index);
  }
  return whole;
}

// The two vectors may differ in length. An index past both leaves the element undefined.
Value* Shuffle(Translation& t, const Instruction& in) {
  const uint32_t sources[] = {in[0], in[1]};
  const llvm::SmallVector<Value*, 16> elements = Elements(t, sources);
  llvm::SmallVector<Value*, 16> chosen;
  for (uint32_t index : in.From(2)) chosen.push_back(index < elements.size() ? elements[index] : nullptr);
  return Assemble(t, t.SizedType(in.type), chosen);
}

}  // namespace

Value* TranslateComposite(Translation& t, const Instruction& in) {
  switch (in.op) {
    case OpUndef:
      return llvm::UndefValue::get(t.SizedType(in.type));
    case OpCopyObject:
    case OpCopyLogical:  // Structs of one shape are one type in LLVM.
    case OpExpectKHR:
      return t.Value(in[0]);
    case OpCompositeConstruct:
      if (t.Type(in.type)->isVectorTy()) return Assemble(t, t.Type(in.type), Elements(t, in.operands));
      return Assemble(t, t.SizedType(in.type), t.Values(in.operands));
    case OpCompositeExtract:
      return Extract(t, t.Value(in[0]), in.From(1));
    case OpCompositeInsert:
      return Insert(t, t.Value(in[1]), t.Value(in[0]), in.From(2));
    case OpVectorShuffle:
      return Shuffle(t, in);
    case OpVectorExtractDynamic:
      return t.builder().CreateExtractElement(t.Vector(in[0]), t.Integer(in[1]));
    case OpVectorInsertDynamic:
      return t.builder().CreateInsertElement(t.Vector(in[0]), t.Value(in[1]), t.Integer(in[2]));
    default:
      return nullptr;
  }
}

}  // namespace heddle::spirv
