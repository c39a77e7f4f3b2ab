#include "isa_backend/gen/lowering/wide_atomics.h"

#include "isa_backend/gen/lowering/rewrite.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace heddle::gen::lowering {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Instruction;
using llvm::Value;

// The locks lie in global memory, since a group may have all of local memory and finds it uninitialised. Groups that
// share one only wait for each other.
constexpr uint64_t kLocks = 256;
constexpr llvm::Align kLockAlignment = llvm::Align::Constant<4>();

bool IsWideAtomic(Instruction& instruction) {
  if (!instruction.isAtomic() || !PointerOf(instruction)) return false;
  llvm::Type* type = llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) ? llvm::getLoadStoreType(&instruction)
                                                                             : instruction.getOperand(1)->getType();
  return instruction.getDataLayout().getTypeStoreSize(type) == 8;
}

// A plain message moves a qword as two dwords.
void MakeUpdate(Instruction& access) {
  llvm::IRBuilder<> builder(&access);
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) {
    Value* bits = builder.CreateAtomicRMW(AtomicRMWInst::Or, load->getPointerOperand(), builder.getInt64(0),
                                          load->getAlign(), load->getOrdering());
    load->replaceAllUsesWith(builder.CreateBitOrPointerCast(bits, load->getType()));
    load->eraseFromParent();
  } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    builder.CreateAtomicRMW(AtomicRMWInst::Xchg, store->getPointerOperand(), store->getValueOperand(),
                            store->getAlign(), store->getOrdering());
    store->eraseFromParent();
  }
}

void MakePlain(Instruction& access) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) return load->setAtomic(AtomicOrdering::NotAtomic);
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) return store->setAtomic(AtomicOrdering::NotAtomic);
  auto* update = llvm::dyn_cast<AtomicRMWInst>(&access);
  update ? llvm::lowerAtomicRMWInst(update)
         : llvm::lowerAtomicCmpXchgInst(llvm::cast<llvm::AtomicCmpXchgInst>(&access));
}

Value* LockOfGroup(llvm::IRBuilderBase& builder) {
  constexpr char kName[] = "gen.locks";
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Type* type = llvm::ArrayType::get(builder.getInt32Ty(), kLocks);
  llvm::GlobalVariable* locks = module.getOrInsertGlobal(kName, type, [&] {
    return new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                    llvm::Constant::getNullValue(type), kName, nullptr,
                                    llvm::GlobalValue::NotThreadLocal, ir::kGlobal);
  });
  Value* index = builder.CreateAnd(ir::CallPrimitive(builder, ir::Primitive::kGroupId, 0U), kLocks - 1);
  return builder.CreateGEP(builder.getInt32Ty(), locks, index);
}

// The lane that gets the lock also gives it back before the loop goes round, or the others would spin for ever while
// it waited for them at the exit.
void DoUnderLock(Instruction& access) {
  llvm::IRBuilder<> builder(&access);
  Value* lock = LockOfGroup(builder);
  llvm::BasicBlock* attempt = access.getParent()->splitBasicBlock(&access);
  llvm::BasicBlock* holding = attempt->splitBasicBlock(&access);
  llvm::BasicBlock* latch = holding->splitBasicBlock(access.getNextNode());
  llvm::BasicBlock* rest = latch->splitBasicBlock(latch->begin());
  const auto exchange = [&](uint32_t value, AtomicOrdering ordering) {
    return builder.CreateAtomicRMW(AtomicRMWInst::Xchg, lock, builder.getInt32(value), kLockAlignment, ordering);
  };

  attempt->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(attempt);
  Value* has_lock = builder.CreateIsNull(exchange(1, AtomicOrdering::Acquire));
  builder.CreateCondBr(has_lock, holding, latch);
  builder.SetInsertPoint(holding->getTerminator());
  exchange(0, AtomicOrdering::Release);

  latch->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(latch);
  if (!access.use_empty()) {
    llvm::PHINode* result = builder.CreatePHI(access.getType(), 2);
    access.replaceAllUsesWith(result);
    result->addIncoming(&access, holding);
    result->addIncoming(llvm::Constant::getNullValue(access.getType()), attempt);
  }
  builder.CreateCondBr(has_lock, rest, attempt);
  MakePlain(access);
}

}  // namespace

void ExpandWideAtomics(llvm::Function& kernel) {
  const auto atomics =
      llvm::to_vector(llvm::make_pointer_range(llvm::make_filter_range(llvm::instructions(kernel), IsWideAtomic)));
  for (Instruction* access : llvm::reverse(atomics)) {
    const unsigned space = PointerOf(*access)->get()->getType()->getPointerAddressSpace();
    (space == ir::kLocal ? DoUnderLock : space == ir::kPrivate ? MakePlain : MakeUpdate)(*access);
  }
}

}  // namespace heddle::gen::lowering
