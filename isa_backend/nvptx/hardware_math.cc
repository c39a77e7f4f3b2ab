#include "isa_backend/nvptx/hardware_math.h"

#include "isa_backend/builtins/signature.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

namespace heddle::nvptx {
namespace {

namespace match = llvm::PatternMatch;
namespace op = llvm::Intrinsic;
using llvm::Value;

// The larger of the two instructions' errors, by the PTX manual.
constexpr float kUlps = 2;
// A sum with a number from here up is zero or normal, even if the other term is an unrounded product.
constexpr float kLargeAddend = 0x1p-70F;
constexpr unsigned kMaxDepth = 6;

Value* Divide(llvm::IRBuilderBase& builder, Value* dividend, Value* divisor, bool is_relaxed) {
  if (const auto* literal = llvm::dyn_cast<llvm::ConstantFP>(divisor)) {
    const llvm::APFloat reciprocal = llvm::APFloat(1.0F) / literal->getValue();
    if (llvm::isa<llvm::Constant>(dividend) || !reciprocal.isNormal()) return builder.CreateFDiv(dividend, divisor);
    return builder.CreateFMul(dividend, llvm::ConstantFP::get(builder.getContext(), reciprocal));
  }
  return builder.CreateIntrinsic(is_relaxed ? op::nvvm_div_approx_f : op::nvvm_div_full, {dividend, divisor});
}

Value* Approximate(llvm::Instruction& exact) {
  llvm::IRBuilder<> builder(&exact);
  const auto of_element = [&](llvm::function_ref<Value*(unsigned)> operand) -> Value* {
    if (exact.getOpcode() == llvm::Instruction::FDiv)
      return Divide(builder, operand(0), operand(1), exact.hasApproxFunc());
    return builder.CreateIntrinsic(op::nvvm_sqrt_approx_f, {operand(0)});
  };
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(exact.getType());
  if (!vector) return of_element([&](unsigned index) { return exact.getOperand(index); });
  Value* result = llvm::PoisonValue::get(exact.getType());
  for (unsigned element = 0; element < vector->getNumElements(); ++element) {
    Value* one =
        of_element([&](unsigned index) { return builder.CreateExtractElement(exact.getOperand(index), element); });
    result = builder.CreateInsertElement(result, one, element);
  }
  return result;
}

bool MayBeApproximate(const llvm::Instruction& instruction) {
  const auto* math = llvm::dyn_cast<llvm::FPMathOperator>(&instruction);
  if (!math || !math->getType()->getScalarType()->isFloatTy() || math->getFPAccuracy() < kUlps) return false;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(math);
  return call ? call->arg_size() == 1 && call->getCalledOperand()->getName().contains("sqrt")
              : instruction.getOpcode() == llvm::Instruction::FDiv;
}

// Under -cl-fast-relaxed-math these may be as rough as their native_ namesakes are here.
void RelaxCall(llvm::CallInst& call) {
  if (!call.getType()->getScalarType()->isFloatTy() || !call.hasApproxFunc()) return;
  const llvm::Function* callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration()) return;
  const llvm::StringRef name = builtins::UnmangledName(callee->getName());
  if (!llvm::is_contained({"sin", "cos", "tan", "log", "log2", "powr"}, name)) return;
  const std::string native = "native_" + name.str();
  const std::string symbol = "_Z" + std::to_string(native.size()) + native + callee->getName().split(name).second.str();
  call.setCalledFunction(
      call.getModule()->getOrInsertFunction(symbol, callee->getFunctionType(), callee->getAttributes()));
  call.getCalledFunction()->setCallingConv(call.getCallingConv());
}

// At least kLargeAddend, or NaN.
bool IsLarge(Value* value, unsigned depth) {
  const llvm::APFloat* literal = nullptr;
  if (match::match(value, match::m_APFloat(literal))) return literal->convertToFloat() >= kLargeAddend;
  Value* factor = nullptr;
  Value* addend = nullptr;
  const auto adds_square =
      match::m_Intrinsic<op::fmuladd>(match::m_Value(factor), match::m_Deferred(factor), match::m_Value(addend));
  return depth < kMaxDepth && match::match(value, adds_square) && IsLarge(addend, depth + 1);
}

bool IsNeverSubnormal(Value* value) {
  if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(value)) return true;
  Value* addend = nullptr;
  const auto any = match::m_Value();
  const bool is_sum = match::match(value, match::m_FAdd(any, match::m_Value(addend))) ||
                      match::match(value, match::m_Intrinsic<op::fmuladd>(any, any, match::m_Value(addend)));
  return is_sum && IsLarge(addend, 0);
}

// The assembler would compute an exact result from a literal. No launch has four dimensions, but it cannot know that.
Value* Hidden(llvm::IRBuilderBase& builder, Value* literal) {
  Value* zero = builder.CreateLShr(ir::CallPrimitive(builder, ir::Primitive::kWorkDim), 2);
  return builder.CreateBitCast(builder.CreateOr(zero, builder.CreateBitCast(literal, zero->getType())),
                               literal->getType());
}

}  // namespace

void UseApproximations(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) RelaxCall(*call);
      if (!MayBeApproximate(instruction)) continue;
      instruction.replaceAllUsesWith(Approximate(instruction));
      instruction.eraseFromParent();
    }
  }
}

void FinishApproximations(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!call || !call->getCalledFunction()->isTargetIntrinsic() || !call->getType()->isFloatTy()) continue;
    llvm::Use& operand = call->getArgOperandUse(call->arg_size() - 1);
    const op::ID id = call->getIntrinsicID();
    if (llvm::isa<llvm::Constant>(operand)) {
      llvm::IRBuilder<> builder(&kernel.getEntryBlock().front());
      operand.set(Hidden(builder, operand));
    } else if ((id == op::nvvm_sqrt_approx_f || id == op::nvvm_rsqrt_approx_f) && IsNeverSubnormal(operand)) {
      const op::ID flushing = id == op::nvvm_sqrt_approx_f ? op::nvvm_sqrt_approx_ftz_f : op::nvvm_rsqrt_approx_ftz_f;
      call->setCalledFunction(op::getOrInsertDeclaration(kernel.getParent(), flushing));
    }
  }
}

}  // namespace heddle::nvptx
