// Walks the blocks in an order that keeps loops together. Each phi gets a variable that its predecessors copy into and
// that its own block copies from, which is right without splitting edges; coalescing removes most of those copies.
#include "isa_backend/gen/select/select.h"

#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/machine/flow.h"
#include "isa_backend/gen/select/context.h"
#include "isa_backend/gen/select/thread.h"
#include "isa_backend/ir/remarks.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/ScopedPrinter.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::select {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

bool IsRegisterType(const llvm::Type* type) {
  return type->isIntegerTy(1) || type->isIntegerTy(32) || type->isFloatTy() || type->isDoubleTy();
}

class Selector {
 public:
  Selector(const lowering::LoweredKernel& kernel, const lowering::Grid& grid, machine::Program& program)
      : order_(*kernel.function),
        shapes_(lowering::AnalyseShapes(order_, grid, *program.generation)),
        program_(program),
        builder_(program),
        values_(builder_, shapes_),
        flags_(builder_, values_),
        context_{grid, shapes_, builder_, values_, flags_},
        thread_(context_, *kernel.function, kernel.description.pushed_dwords) {}

  // `origins` may be null.
  absl::Status Run(Origins* origins) {
    BuildFlow();
    for (uint32_t index = 0; index < order_.size(); ++index) {
      const BasicBlock* block = order_[index].block;
      if (!block) continue;
      const llvm::Loop* loop = order_[index].loop;
      builder_.EnterBlock(index, loop ? order_.IndexOf(loop->getOutermostLoop()->getLoopPreheader()) : index);
      flags_.EnterBlock(block);
      for (const Instruction& instruction : *block) {
        const size_t first_op = program_.blocks[index].ops.size();
        const bool is_selected = instruction.isTerminator() || SelectInstruction(instruction);
        if (origins) Record(instruction, std::span(program_.blocks[index].ops).subspan(first_op), *origins);
        if (!is_selected)
          return absl::UnimplementedError("Intel GPUs have no code for " + llvm::to_string(instruction));
      }
      Leave(*block, program_.blocks[index].exit);
    }
    return absl::OkStatus();
  }

  const Thread& thread() const { return thread_; }

 private:
  void Record(const Instruction& instruction, std::span<const machine::Op> ops, Origins& origins) const {
    for (const machine::Op& op : ops) origins.ops.emplace_back(&instruction, op);
    origins.variables.resize(program_.variables.size(), &instruction);
  }

  // Lanes that fall out of a loop's latch go through its continuation, the block after it. One more block ends the
  // thread.
  void BuildFlow() {
    const uint32_t end = order_.size();
    program_.blocks.resize(end + 1);
    for (uint32_t index = 0; index < end; ++index) {
      const auto& [block, loop, successors] = order_[index];
      machine::Block& built = program_.blocks[index];
      built.loop_depth = loop ? loop->getLoopDepth() : 0;
      if (!block) {
        program_.loops.push_back(
            {order_.IndexOf(loop->getHeader()), index - 1, shapes_.divergence().IsDivergent(loop)});
        if (built.exit.targets.empty()) built.exit.targets = {index + 1};
        continue;
      }
      for (const BasicBlock* successor : llvm::successors(block)) {
        uint32_t target = order_.IndexOf(successor);
        if (loop && loop->isLoopLatch(block) && target > index)
          program_.blocks[index + 1].exit.targets = {std::exchange(target, index + 1)};
        if (!llvm::is_contained(built.exit.targets, target)) built.exit.targets.push_back(target);
      }
      if (built.exit.targets.empty()) built.exit.targets = {end};
      built.exit.is_masked = built.exit.targets.size() == 2 && shapes_.divergence().HasDivergentBranch(block);
    }
    machine::MaskExits(program_);
  }

  Ref Incoming(const llvm::PHINode& phi) {
    const auto [entry, is_new] = incoming_.try_emplace(&phi);
    if (is_new) entry->second = builder_.Temporary(TypeOf(&phi), values_.IsScalar(&phi));
    return entry->second;
  }

  // A value that leaves a loop stays where it is, unless it is a scalar that lanes take with them at different times.
  bool IsAlias(const llvm::PHINode& phi) const {
    return phi.getNumIncomingValues() == 1 &&
           (values_.IsScalar(&phi) || !values_.Plain(phi.getIncomingValue(0)).IsScalar());
  }

  // The condition comes first, while the values of this block's own phis are still the current ones.
  void Leave(const BasicBlock& block, machine::Exit& exit) {
    if (exit.targets.size() == 2) {
      const Guard guard =
          flags_.GuardFor(llvm::cast<llvm::BranchInst>(block.getTerminator())->getCondition(), !exit.is_masked);
      exit.flag = guard.flag;
      exit.invert = guard.invert;
    }
    for (const BasicBlock* successor : llvm::successors(&block)) {
      for (const llvm::PHINode& phi : successor->phis()) {
        if (IsAlias(phi)) continue;
        const llvm::Value* value = phi.getIncomingValueForBlock(&block);
        if (llvm::isa<llvm::UndefValue>(value)) {
          builder_.Append({.action = machine::Action::kUndefined, .destination = Incoming(phi)},
                          values_.IsScalar(&phi));
        } else {
          builder_.Move(Incoming(phi), values_.Plain(value));
        }
      }
    }
  }

  void Choose(const llvm::SelectInst& choice) {
    Guard guard = flags_.GuardFor(choice.getCondition(), values_.IsScalar(&choice));
    const auto operand = [&](const llvm::Value* value) {
      return choice.getType()->isIntegerTy() ? values_.Integer(value, true, 1, kModifier) : values_.Float(value);
    };
    Ref yes = operand(choice.getTrueValue());
    Ref no = operand(choice.getFalseValue());
    if (yes.IsImmediate()) {
      std::swap(yes, no);
      guard.invert = !guard.invert;
    }
    guard.ApplyTo(builder_.Compute(Opcode::kSel, values_.Define(&choice), yes, no));
  }

  bool SelectInstruction(const Instruction& instruction) {
    if (thread_.Select(instruction) || SelectCollective(context_, instruction) || SelectMessage(context_, instruction))
      return true;
    if (const auto* hint = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction); hint && hint->getType()->isVoidTy()) {
      return hint->isAssumeLikeIntrinsic() || hint->getIntrinsicID() == llvm::Intrinsic::trap;
    }
    if (!IsRegisterType(instruction.getType())) return false;
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      if (IsAlias(*phi)) {
        values_.Alias(phi, values_.Plain(phi->getIncomingValue(0)));
      } else {
        builder_.Move(values_.Define(phi), Incoming(*phi));
      }
    } else if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
      flags_.Compare(*comparison);
    } else if (const auto* choice = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
      Choose(*choice);
    } else if (llvm::isa<llvm::BitCastInst, llvm::FreezeInst>(instruction)) {
      values_.Alias(&instruction, values_.Plain(instruction.getOperand(0)));
    } else if (llvm::isa<llvm::TruncInst>(instruction)) {
      const Ref lowest = builder_.Temporary(Type::kD, values_.IsScalar(&instruction));
      builder_.Compute(Opcode::kAnd, lowest, values_.Plain(instruction.getOperand(0)), Ref::Dword(1));
      builder_.Move(values_.Define(&instruction), lowest.Negated());
    } else if (llvm::isa<llvm::ExtractValueInst>(instruction)) {
      // The load has given its parts their places.
      return lowering::CalledNative(*instruction.getOperand(0)).has_value();
    } else {
      return SelectIntegerOperation(context_, instruction) || SelectFloatOperation(context_, instruction);
    }
    return true;
  }

  const analysis::BlockOrder order_;
  const analysis::ShapeAnalysis shapes_;
  machine::Program& program_;
  machine::Builder builder_;
  Values values_;
  Flags flags_;
  const Context context_;
  Thread thread_;
  llvm::DenseMap<const llvm::PHINode*, Ref> incoming_;
};

}  // namespace

absl::StatusOr<Selection> Select(const lowering::LoweredKernel& kernel, const hw::Generation& generation,
                                 unsigned width) {
  lowering::Grid grid = kernel.grid;
  grid.width = width;
  Selection selection = {machine::Program(generation, width)};
  Selector selector(kernel, grid, selection.program);
  RETURN_IF_ERROR(selector.Run(ir::WantsRemarks(*kernel.function->getParent()) ? &selection.origins : nullptr));
  selection.local_id_dimensions = selector.thread().local_id_dimensions();
  selection.inputs_end = selector.thread().inputs_end();
  return selection;
}

}  // namespace heddle::gen::select
