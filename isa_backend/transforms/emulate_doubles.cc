#include "isa_backend/transforms/emulate_doubles.h"

#include <vector>

#include "isa_backend/builtins/call_undefined.h"
#include "isa_backend/builtins/conversion.h"
#include "isa_backend/builtins/linker.h"
#include "isa_backend/transforms/inline_calls.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "platform/base/status_macros.h"

namespace heddle::transforms {
namespace {

namespace op = llvm::Intrinsic;
using llvm::Instruction;
using llvm::Value;

constexpr uint64_t kSign = uint64_t{1} << 63;

constexpr std::pair<op::ID, const char*> kLibraryIntrinsics[] = {
    {op::fma, "fma"},        {op::fmuladd, "fma"},         {op::sqrt, "sqrt"}, {op::trunc, "trunc"},
    {op::floor, "floor"},    {op::ceil, "ceil"},           {op::rint, "rint"}, {op::nearbyint, "rint"},
    {op::roundeven, "rint"}, {op::is_fpclass, "is_class"},
};

bool IsDouble(const Value* value) { return value->getType()->isDoubleTy(); }

// Casts to and from bits join what has been rewritten to what has not. In the end they cancel.
bool NeedsRewriting(const Instruction& instruction) {
  return (IsDouble(&instruction) || llvm::any_of(instruction.operand_values(), IsDouble)) &&
         !llvm::isa<llvm::BitCastInst, llvm::InsertValueInst, llvm::ExtractValueInst>(instruction);
}

class Emulator {
 public:
  explicit Emulator(llvm::Function& function)
      : b_(function.getContext(), llvm::ConstantFolder(),
           llvm::IRBuilderCallbackInserter([this](Instruction* added) { pending_.push_back(added); })) {
    llvm::append_range(pending_, llvm::make_pointer_range(llvm::instructions(function)));
  }

  // Returns the calls that it made to the library.
  absl::StatusOr<std::vector<Instruction*>> Run() {
    while (!pending_.empty()) {
      Instruction& instruction = *pending_.pop_back_val();
      if (!NeedsRewriting(instruction)) continue;
      b_.SetInsertPoint(&instruction);
      Value* result = Rewrite(instruction);
      if (!result) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        const llvm::StringRef name = call ? call->getCalledOperand()->getName() : instruction.getOpcodeName();
        return absl::UnimplementedError("the kernel applies " + name.str() + " to a double, which is not emulated");
      }
      if (!instruction.use_empty()) instruction.replaceAllUsesWith(FromBits(result, instruction.getType()));
      instruction.eraseFromParent();
    }
    return std::move(calls_);
  }

 private:
  llvm::Type* IntegerFor(const llvm::Type* type) { return b_.getIntNTy(type->getScalarSizeInBits()); }

  Value* Bits(Value* x) { return b_.CreateZExt(b_.CreateBitCast(x, IntegerFor(x->getType())), b_.getInt64Ty()); }

  Value* FromBits(Value* bits, llvm::Type* type) {
    return bits->getType() == type ? bits : b_.CreateBitCast(b_.CreateTrunc(bits, IntegerFor(type)), type);
  }

  Value* Call(const char* name, llvm::ArrayRef<Value*> operands) {
    llvm::SmallVector<Value*, 3> arguments;
    for (Value* operand : operands) arguments.push_back(Bits(operand));
    return calls_.emplace_back(builtins::CallUndefined(b_, std::string("__soft_") + name, b_.getInt64Ty(), arguments));
  }

  // The result, its bits, or null.
  Value* Rewrite(Instruction& instruction) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return Merge(*phi);
    if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) return Intrinsic(*call);
    if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) return Convert(*cast);
    if (auto* compare = llvm::dyn_cast<llvm::FCmpInst>(&instruction)) return Compare(*compare);
    const llvm::SmallVector<Value*, 3> x(instruction.operand_values());
    switch (instruction.getOpcode()) {
      case Instruction::FNeg:
        return b_.CreateXor(Bits(x[0]), kSign);
      case Instruction::FAdd:
        return Call("add", x);
      case Instruction::FSub:
        return Call("add", {x[0], b_.CreateFNeg(x[1])});
      case Instruction::FMul:
        return Call("multiply", x);
      case Instruction::FDiv:
        return Call("divide", x);
      case Instruction::Select:
        return b_.CreateSelect(x[0], Bits(x[1]), Bits(x[2]));
      case Instruction::Freeze:
      case Instruction::Load:
      case Instruction::Store:
        return Move(instruction);
      default:
        return nullptr;
    }
  }

  Value* Move(Instruction& instruction) {
    Instruction* copy = instruction.clone();
    if (IsDouble(copy)) copy->mutateType(b_.getInt64Ty());
    if (IsDouble(copy->getOperand(0))) copy->setOperand(0, Bits(copy->getOperand(0)));
    return b_.Insert(copy);
  }

  Value* Merge(llvm::PHINode& phi) {
    llvm::PHINode* merged = b_.CreatePHI(b_.getInt64Ty(), phi.getNumIncomingValues());
    for (const llvm::Use& incoming : phi.incoming_values()) {
      llvm::BasicBlock* from = phi.getIncomingBlock(incoming);
      b_.SetInsertPoint(from->getTerminator());
      // Edges from one block must agree.
      const int earlier = merged->getBasicBlockIndex(from);
      merged->addIncoming(earlier < 0 ? Bits(incoming) : merged->getIncomingValue(earlier), from);
    }
    b_.SetInsertPoint(phi.getParent()->getFirstInsertionPt());
    return merged;
  }

  Value* Intrinsic(llvm::IntrinsicInst& call) {
    const op::ID id = call.getIntrinsicID();
    const llvm::SmallVector<Value*, 3> x(call.args());
    for (const auto& [intrinsic, name] : kLibraryIntrinsics) {
      if (intrinsic == id) return Call(name, x);
    }
    switch (id) {
      case op::canonicalize:
        return x[0];
      case op::fabs:
        return b_.CreateAnd(Bits(x[0]), ~kSign);
      case op::copysign:
        return b_.CreateOr(b_.CreateAnd(Bits(x[0]), ~kSign), b_.CreateAnd(Bits(x[1]), kSign));
      case op::minnum:
      case op::maxnum: {
        Value* is_beyond = id == op::minnum ? b_.CreateFCmpOLT(x[1], x[0]) : b_.CreateFCmpOGT(x[1], x[0]);
        return b_.CreateSelect(b_.CreateOr(is_beyond, b_.CreateFCmpUNO(x[0], x[0])), x[1], x[0]);
      }
      default:
        return nullptr;
    }
  }

  Value* Convert(llvm::CastInst& cast) {
    Value* x = cast.getOperand(0);
    // By way of float.
    if (cast.getSrcTy()->isHalfTy() || cast.getDestTy()->isHalfTy())
      return builtins::Convert(b_, {}, x, cast.getType());
    switch (cast.getOpcode()) {
      case Instruction::FPExt:
        return Call("from_float", x);
      case Instruction::FPTrunc:
        return Call("to_float", x);
      case Instruction::SIToFP:
        return Call("from_signed", b_.CreateSExt(x, b_.getInt64Ty()));
      case Instruction::UIToFP:
        return Call("from_unsigned", x);
      default:
        return Call("to_integer", x);
    }
  }

  // A predicate has a bit for each outcome that satisfies it: equal, greater, less and unordered.
  Value* Compare(llvm::FCmpInst& compare) {
    using enum llvm::CmpInst::Predicate;
    constexpr llvm::CmpInst::Predicate kOnKeys[] = {ICMP_EQ, ICMP_SGT, ICMP_SGE, ICMP_SLT, ICMP_SLE, ICMP_NE};
    Value* x = compare.getOperand(0);
    Value* y = compare.getOperand(1);
    const unsigned outcomes = compare.getPredicate() & FCMP_ORD;
    Value* if_ordered = b_.getInt1(outcomes == FCMP_ORD);
    if (outcomes != FCMP_FALSE && outcomes != FCMP_ORD) {
      Value* x_key = Call("key", x);
      if_ordered = b_.CreateICmp(kOnKeys[outcomes - 1], x_key, Call("key", y));
    }
    Value* x_is_nan = b_.CreateIsNotNull(Call("is_nan", x));
    Value* is_unordered = b_.CreateOr(x_is_nan, b_.CreateIsNotNull(Call("is_nan", y)));
    return (compare.getPredicate() & FCMP_UNO) != 0 ? b_.CreateOr(is_unordered, if_ordered)
                                                    : b_.CreateAnd(b_.CreateNot(is_unordered), if_ordered);
  }

  llvm::SmallVector<Instruction*, 0> pending_;
  std::vector<Instruction*> calls_;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> b_;
};

}  // namespace

absl::Status EmulateDoubles(llvm::Function& function, const TargetInfo& target, PassRunner& passes) {
  if (!target.emulates_doubles || llvm::none_of(llvm::instructions(function), NeedsRewriting)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<Instruction*> calls, Emulator(function).Run());
  llvm::Module& module = *function.getParent();
  RETURN_IF_ERROR(builtins::LinkCalls(module, target, calls));
  RETURN_IF_ERROR(InlineCalls(function));
  passes.Run(function, "instsimplify,early-cse,adce");
  return absl::OkStatus();
}

}  // namespace heddle::transforms
