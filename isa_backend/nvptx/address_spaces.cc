#include "isa_backend/nvptx/address_spaces.h"

#include "isa_backend/builtins/generic_tags.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/nvptx/tables.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/ValueMapper.h"
#include "platform/base/status_macros.h"

namespace heddle::nvptx {
namespace {

namespace op = llvm::Intrinsic;
using llvm::Type;

constexpr unsigned kNvptxGeneric = 0;

class Renumbering final : public llvm::ValueMapTypeRemapper, public llvm::ValueMaterializer {
 public:
  absl::Status MoveTables(llvm::Module& module) {
    std::vector<Table> tables;
    for (llvm::GlobalVariable& constant : module.globals()) {
      if (constant.getAddressSpace() != ir::kConstant) continue;
      ASSIGN_OR_RETURN(tables.emplace_back(), MoveTable(constant));
      values_[&constant] = llvm::ConstantExpr::getAddrSpaceCast(tables.back().symbol, remapType(constant.getType()));
    }
    for (const Table& table : tables) table.definition->setInitializer(Map(table.contents));
    return absl::OkStatus();
  }

  void Rewrite(llvm::Function& entry) {
    for (llvm::Instruction& instruction : llvm::instructions(entry)) {
      llvm::RemapInstruction(&instruction, values_, llvm::RF_IgnoreMissingLocals, this, this);
    }
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(entry))) {
      if (!llvm::isa<llvm::AddrSpaceCastInst>(instruction) ||
          instruction.getType() != instruction.getOperand(0)->getType())
        continue;
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
  }

  Type* remapType(Type* type) override {
    if (type->isPointerTy()) {
      const bool stays = llvm::is_contained({ir::kGlobal, ir::kLocal}, type->getPointerAddressSpace());
      return stays ? type : llvm::PointerType::get(type->getContext(), kNvptxGeneric);
    }
    const auto parts = llvm::map_to_vector(type->subtypes(), [&](Type* part) { return remapType(part); });
    if (llvm::equal(parts, type->subtypes())) return type;
    if (type->isArrayTy()) return llvm::ArrayType::get(parts.front(), type->getArrayNumElements());
    if (type->isFunctionTy()) return llvm::FunctionType::get(parts.front(), llvm::ArrayRef(parts).drop_front(), false);
    return llvm::StructType::get(type->getContext(), parts, llvm::cast<llvm::StructType>(type)->isPacked());
  }

  // A constant cast may now be none, and null stays null.
  llvm::Value* materialize(llvm::Value* value) override {
    auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(value);
    if (!cast || !llvm::isa<llvm::AddrSpaceCastOperator>(cast)) return nullptr;
    Type* type = remapType(cast->getType());
    if (cast->getOperand(0)->isNullValue()) return llvm::Constant::getNullValue(type);
    return llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(Map(cast->getOperand(0)), type);
  }

 private:
  llvm::Constant* Map(llvm::Constant* constant) { return llvm::MapValue(constant, values_, llvm::RF_None, this, this); }

  llvm::ValueToValueMapTy values_;
};

}  // namespace

void LowerAddressSpaceQueries(llvm::Module& module) {
  for (llvm::Function& query : llvm::make_early_inc_range(module)) {
    if (!builtins::IsAddressSpaceQuery(query)) continue;
    const unsigned space = query.getReturnType()->getPointerAddressSpace();
    const op::ID test = space == ir::kGlobal  ? op::nvvm_isspacep_global
                        : space == ir::kLocal ? op::nvvm_isspacep_shared
                                              : op::nvvm_isspacep_local;
    while (!query.use_empty()) {
      auto* call = llvm::cast<llvm::CallInst>(query.user_back());
      llvm::IRBuilder<> builder(call);
      llvm::Value* pointer = call->getArgOperand(0);
      llvm::Value* matches =
          builder.CreateIntrinsic(test, {builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(kNvptxGeneric))});
      call->replaceAllUsesWith(builder.CreateSelect(matches, builder.CreateAddrSpaceCast(pointer, call->getType()),
                                                    llvm::Constant::getNullValue(call->getType())));
      call->eraseFromParent();
    }
    query.eraseFromParent();
  }
}

absl::Status RenumberAddressSpaces(llvm::Function& entry) {
  Renumbering renumbering;
  RETURN_IF_ERROR(renumbering.MoveTables(*entry.getParent()));
  renumbering.Rewrite(entry);
  return absl::OkStatus();
}

}  // namespace heddle::nvptx
