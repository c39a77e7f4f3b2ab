#include "isa_backend/cpu/vectoriser/vector_builder.h"

#include "isa_backend/ir/element_count.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/MDBuilder.h"

namespace heddle::cpu {
namespace {

using ir::ElementCount;

llvm::Constant* Wrapped(llvm::Type* type, uint64_t value) {
  return llvm::ConstantInt::get(type, llvm::APInt(64, value).sextOrTrunc(type->getIntegerBitWidth()));
}

}  // namespace

unsigned VectorBuilder::BaseCount(const llvm::Value* scalar) const {
  const analysis::Shape shape = ShapeOf(scalar);
  if (!shape.lanes().step) return 0;
  return shape.parts().IsExact() ? 1 : parts();
}

unsigned VectorBuilder::VectorCount(const llvm::Value* scalar) const {
  const analysis::Shape shape = ShapeOf(scalar);
  if (shape.lanes().IsExact()) return 0;
  return shape.parts().IsUniform() ? 1 : parts();
}

llvm::Value* VectorBuilder::Base(llvm::Value* scalar, unsigned part) {
  if (!llvm::isa<llvm::Instruction>(scalar)) return scalar;
  if (BaseCount(scalar) == 0) return ExtractLane(Vector(scalar, part), getInt32(0), scalar->getType());
  const Values& bases = bases_.at(scalar);
  if (part < bases.size()) return bases[part];
  const uint64_t step = *ShapeOf(scalar).parts().step;
  if (step == 0) return bases[0];
  llvm::Constant* distance = Wrapped(ElementFor(scalar->getType()), step * part);
  return scalar->getType()->isPointerTy() ? CreatePtrAdd(bases[0], distance) : CreateAdd(bases[0], distance);
}

llvm::Value* VectorBuilder::Vector(llvm::Value* scalar, unsigned part) {
  if (const auto known = vectors_.find(scalar); known != vectors_.end())
    return known->second[part < known->second.size() ? part : 0];
  if (const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(scalar); cast && vectors_.contains(cast->getOperand(0))) {
    return CreateBitCast(Vector(cast->getOperand(0), part), Widen(cast->getType()));
  }
  const analysis::Shape shape = ShapeOf(scalar);
  if (shape.lanes().IsUniform()) return Splat(Base(scalar, part));
  if (!shape.parts().IsExact()) return Progression(Base(scalar, part), *shape.lanes().step);
  return Progression(Base(scalar, 0), *shape.lanes().step, static_cast<uint64_t>(*shape.parts().step) * part);
}

void VectorBuilder::DefineBases(const llvm::Value* scalar, llvm::function_ref<llvm::Value*(unsigned)> emit) {
  Values bases;
  for (unsigned part = 0; part < BaseCount(scalar); ++part) bases.push_back(emit(part));
  if (!bases.empty()) bases_[scalar] = std::move(bases);
}

void VectorBuilder::DefineVectors(const llvm::Value* scalar, llvm::function_ref<llvm::Value*(unsigned)> emit) {
  Values vectors;
  for (unsigned part = 0; part < VectorCount(scalar); ++part) vectors.push_back(emit(part));
  if (!vectors.empty()) vectors_[scalar] = std::move(vectors);
}

bool VectorBuilder::IsFull(const llvm::Value* mask) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(mask);
  return constant && constant->isAllOnesValue();
}

llvm::Value* VectorBuilder::Union(llvm::ArrayRef<llvm::Value*> masks) { return CreateOr(masks); }

llvm::Type* VectorBuilder::Widen(llvm::Type* type) const {
  if (!type->isStructTy())
    return llvm::FixedVectorType::get(ElementFor(type->getScalarType()), lanes() * ElementCount(type));
  llvm::SmallVector<llvm::Type*, 2> fields;
  for (llvm::Type* field : type->subtypes()) fields.push_back(Widen(field));
  return llvm::StructType::get(getContext(), fields);
}

llvm::Value* VectorBuilder::MapFields(llvm::Type* type, llvm::function_ref<llvm::Value*(unsigned)> emit) {
  llvm::Value* result = llvm::PoisonValue::get(type);
  for (unsigned field = 0; field < type->getStructNumElements(); ++field)
    result = CreateInsertValue(result, emit(field), field);
  return result;
}

llvm::Value* VectorBuilder::Splat(llvm::Value* scalar) {
  if (scalar->getType()->isVectorTy()) {
    const unsigned length = ElementCount(scalar->getType());
    llvm::SmallVector<int, 64> sources;
    for (unsigned element = 0; element < lanes() * length; ++element) sources.push_back(element % length);
    return CreateShuffleVector(scalar, sources);
  }
  if (!scalar->getType()->isStructTy()) return CreateVectorSplat(lanes(), AsElement(scalar));
  return MapFields(Widen(scalar->getType()), [&](unsigned field) { return Splat(CreateExtractValue(scalar, field)); });
}

llvm::Value* VectorBuilder::RepeatEach(llvm::Value* vector, unsigned times) {
  return times == 1 ? vector : CreateShuffleVector(vector, llvm::createReplicatedMask(times, lanes()));
}

llvm::Value* VectorBuilder::Blend(llvm::Value* mask, llvm::Value* if_set, llvm::Value* if_clear) {
  if (!if_set->getType()->isStructTy()) {
    if (mask->getType()->isVectorTy())
      mask = RepeatEach(mask, ElementCount(if_set->getType()) / ElementCount(mask->getType()));
    return CreateSelect(mask, if_set, if_clear);
  }
  return MapFields(if_set->getType(), [&](unsigned field) {
    return Blend(mask, CreateExtractValue(if_set, field), CreateExtractValue(if_clear, field));
  });
}

llvm::Value* VectorBuilder::ExtractLane(llvm::Value* vector, llvm::Value* lane, llvm::Type* scalar_type) {
  if (scalar_type->isVectorTy()) {
    const unsigned length = ElementCount(scalar_type);
    llvm::Value* first = CreateMul(lane, llvm::ConstantInt::get(lane->getType(), length));
    llvm::Value* result = llvm::PoisonValue::get(scalar_type);
    for (unsigned element = 0; element < length; ++element) {
      llvm::Value* index = CreateAdd(first, llvm::ConstantInt::get(lane->getType(), element));
      result = CreateInsertElement(result, CreateExtractElement(vector, index), element);
    }
    return result;
  }
  if (!scalar_type->isStructTy()) return CreateBitOrPointerCast(CreateExtractElement(vector, lane), scalar_type);
  return MapFields(scalar_type, [&](unsigned field) {
    return ExtractLane(CreateExtractValue(vector, field), lane, scalar_type->getStructElementType(field));
  });
}

llvm::Value* VectorBuilder::InsertLane(llvm::Value* vector, llvm::Value* scalar, llvm::Value* lane) {
  if (!vector->getType()->isStructTy()) return CreateInsertElement(vector, AsElement(scalar), lane);
  return MapFields(vector->getType(), [&](unsigned field) {
    return InsertLane(CreateExtractValue(vector, field), CreateExtractValue(scalar, field), lane);
  });
}

llvm::Value* VectorBuilder::Progression(llvm::Value* base, int64_t step, int64_t first) {
  llvm::SmallVector<llvm::Constant*, 32> distances;
  for (uint64_t lane = 0; lane < lanes(); ++lane)
    distances.push_back(Wrapped(ElementFor(base->getType()), first + lane * step));
  return CreateAdd(Splat(base), llvm::ConstantVector::get(distances));
}

Values VectorBuilder::IfElse(llvm::Value* condition, llvm::function_ref<Values()> usual,
                             llvm::function_ref<Values()> otherwise) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) return known->isOne() ? usual() : otherwise();
  llvm::BasicBlock* sides[] = {NewBlock(), NewBlock()};
  llvm::BasicBlock* merge = NewBlock();
  CreateCondBr(condition, sides[0], sides[1], llvm::MDBuilder(getContext()).createBranchWeights(15, 1));
  Values results[2];
  for (const unsigned side : {0, 1}) {
    SetInsertPoint(sides[side]);
    results[side] = side == 0 ? usual() : otherwise();
    sides[side] = GetInsertBlock();
    CreateBr(merge);
  }
  SetInsertPoint(merge);
  Values merged;
  for (const auto [first, second] : llvm::zip_equal(results[0], results[1])) {
    llvm::PHINode* phi = CreatePHI(first->getType(), 2);
    phi->addIncoming(first, sides[0]);
    phi->addIncoming(second, sides[1]);
    merged.push_back(phi);
  }
  return merged;
}

llvm::Value* VectorBuilder::ForEachLane(llvm::Value* mask, llvm::Type* result_type,
                                        llvm::function_ref<llvm::Value*(llvm::Value*)> emit) {
  llvm::AllocaInst* results = result_type->isVoidTy() ? nullptr : NewVariable(Widen(result_type));
  if (results) CreateStore(llvm::Constant::getNullValue(results->getAllocatedType()), results);
  llvm::AllocaInst* remaining = NewVariable(getInt32Ty());
  llvm::BasicBlock* body = NewBlock();
  llvm::BasicBlock* done = NewBlock();
  const auto continue_with = [&](llvm::Value* bits) {
    CreateStore(bits, remaining);
    CreateCondBr(CreateIsNotNull(bits), body, done);
  };
  continue_with(CreateZExt(Bits(mask), getInt32Ty()));

  SetInsertPoint(body);
  llvm::Value* bits = CreateLoad(getInt32Ty(), remaining);
  llvm::Value* lane = CreateBinaryIntrinsic(llvm::Intrinsic::cttz, bits, getTrue());
  llvm::Value* result = emit(lane);
  if (results) CreateStore(InsertLane(CreateLoad(results->getAllocatedType(), results), result, lane), results);
  continue_with(CreateAnd(bits, CreateSub(bits, getInt32(1))));

  SetInsertPoint(done);
  return results ? CreateLoad(results->getAllocatedType(), results) : nullptr;
}

llvm::BasicBlock* VectorBuilder::NewBlock() {
  return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
}

llvm::AllocaInst* VectorBuilder::NewVariable(llvm::Type* type) {
  llvm::BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

llvm::Value* VectorBuilder::DummyAddress(llvm::Type* pointer_type) {
  if (!dummy_) {
    dummy_ = NewVariable(llvm::ArrayType::get(getInt8Ty(), kDummyBytes));
    dummy_->setAlignment(llvm::Align(64));
  }
  return CreateAddrSpaceCast(dummy_, pointer_type);
}

}  // namespace heddle::cpu
