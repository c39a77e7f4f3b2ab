#include "isa_backend/builtins/emit.h"

#include <variant>

namespace heddle::builtins {
namespace {

using llvm::Type;
using llvm::Value;

class CallEmitter {
 public:
  CallEmitter(llvm::IRBuilderBase& builder, Importer& importer, llvm::ArrayRef<Value*> arguments, Type* result)
      : builder_(builder), importer_(importer), arguments_(arguments), result_(result) {}

  Value* operator()(const NativeOperation& operation) {
    llvm::SmallVector<Value*, 3> operands;
    for (Value* argument : arguments_) {
      const bool is_scalar = result_->isVectorTy() && !argument->getType()->isVectorTy();
      operands.push_back(is_scalar ? builder_.CreateVectorSplat(WidthOf(result_), argument) : argument);
    }
    if (operands[0]->getType() != result_) return nullptr;
    if (operation.intrinsic == llvm::Intrinsic::ctlz || operation.intrinsic == llvm::Intrinsic::cttz) {
      operands.push_back(builder_.getFalse());  // Zero gives the width.
    }
    llvm::CallInst* call = builder_.CreateIntrinsic(result_, operation.intrinsic, operands);
    if (operation.is_approximate) call->setHasApproxFunc(true);
    return call;
  }

  Value* operator()(const Conversion& conversion) {
    const bool is_number = result_->isIntOrIntVectorTy() || result_->isFPOrFPVectorTy();
    if (!is_number || WidthOf(result_) != WidthOf(arguments_[0]->getType())) return nullptr;
    return Convert(builder_, conversion, arguments_[0], result_);
  }

  Value* operator()(const LibraryFunction& function) { return Call(importer_.Open(function), arguments_, result_); }

  Value* operator()(const PerElement& vector) {
    if (!result_->isVoidTy() && WidthOf(result_) != vector.width) return nullptr;
    llvm::Function& callee = importer_.Open(vector.function);
    Value* whole = result_->isVoidTy() ? nullptr : llvm::PoisonValue::get(result_);
    for (unsigned index = 0; index < vector.width; ++index) {
      llvm::SmallVector<Value*, 4> elements;
      for (const auto& [argument, parameter] : llvm::zip(arguments_, vector.signature.parameters)) {
        elements.push_back(parameter.width == 1 ? argument : ElementOf(argument, parameter, index));
      }
      Value* element = Call(callee, elements, result_->getScalarType());
      if (!element) return nullptr;
      whole = result_->isVoidTy() ? element : builder_.CreateInsertElement(whole, element, index);
    }
    return whole;
  }

 private:
  Value* ElementOf(Value* vector, const Parameter& parameter, unsigned index) {
    if (parameter.address_space)
      return builder_.CreateConstInBoundsGEP1_32(builder_.getInt8Ty(), vector, index * parameter.ElementBytes());
    // Programs leave elements unset, and math functions branch on their arguments.
    Value* element = builder_.CreateExtractElement(vector, index);
    return parameter.IsFloating() ? builder_.CreateFreeze(element) : element;
  }

  Value* Call(llvm::Function& callee, llvm::ArrayRef<Value*> arguments, Type* result) {
    if (callee.getReturnType() != result || callee.arg_size() != arguments.size()) return nullptr;
    llvm::SmallVector<Value*, 4> cast;
    for (const auto& [argument, formal] : llvm::zip(arguments, callee.args())) {
      const bool are_pointers = argument->getType()->isPointerTy() && formal.getType()->isPointerTy();
      cast.push_back(are_pointers ? builder_.CreateAddrSpaceCast(argument, formal.getType()) : argument);
      if (cast.back()->getType() != formal.getType()) return nullptr;
    }
    llvm::CallInst* call = builder_.CreateCall(&callee, cast);
    call->setCallingConv(callee.getCallingConv());
    return call;
  }

  llvm::IRBuilderBase& builder_;
  Importer& importer_;
  llvm::ArrayRef<Value*> arguments_;
  Type* result_;
};

}  // namespace

unsigned WidthOf(const Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Value* Emit(llvm::IRBuilderBase& builder, Importer& importer, const Implementation& implementation,
            llvm::ArrayRef<Value*> arguments, Type* result) {
  return std::visit(CallEmitter(builder, importer, arguments, result), implementation);
}

}  // namespace heddle::builtins
