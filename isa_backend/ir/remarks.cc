#include "isa_backend/ir/remarks.h"

#include "isa_backend/ir/address_space.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instructions.h"

namespace heddle::ir {
namespace {

constexpr size_t kMaxNeighbours = 64;

}  // namespace

// Optimisation leaves phis, and whatever it hoists or merges, without a line.
const llvm::DILocation* SourceOf(const llvm::Instruction& instruction) {
  llvm::SmallSetVector<const llvm::Instruction*, 8> nearby;
  const auto add = [&](const llvm::Value* value) {
    if (const auto* neighbour = llvm::dyn_cast<llvm::Instruction>(value)) nearby.insert(neighbour);
  };
  add(&instruction);
  for (size_t next = 0; next < std::min(nearby.size(), kMaxNeighbours); ++next) {
    const llvm::Instruction& candidate = *nearby[next];
    if (candidate.getDebugLoc() && candidate.getDebugLoc().getLine() != 0) return candidate.getDebugLoc();
    if (llvm::isa<llvm::PHINode, llvm::StoreInst>(candidate)) llvm::for_each(candidate.operand_values(), add);
    llvm::for_each(candidate.users(), add);
  }
  return nullptr;
}

void Remark(const llvm::Function& kernel, const llvm::DILocation* location, const llvm::Twine& text) {
  if (!WantsRemarks(*kernel.getParent())) return;
  llvm::OptimizationRemarkAnalysis remark(kRemarkPass, "", llvm::DebugLoc(location), &kernel.front());
  kernel.getContext().diagnose(remark << text.str());
}

void Remark(const llvm::Instruction& instruction, const llvm::Twine& text) {
  if (WantsRemarks(*instruction.getModule())) Remark(*instruction.getFunction(), SourceOf(instruction), text);
}

std::string DescribeAccess(const llvm::Instruction& access) {
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access)) return "atomic operation";
  const unsigned space = llvm::getLoadStoreAddressSpace(&access);
  const char* memory = space == kPrivate    ? "private "
                       : space == kLocal    ? "local "
                       : space == kConstant ? "argument or constant "
                                            : "";
  return std::string(memory) + (llvm::isa<llvm::LoadInst>(access) ? "load" : "store");
}

std::string DescribeStep(std::optional<int64_t> step) {
  return step ? "lanes are " + std::to_string(*step) + " bytes apart" : "lanes follow no known stride";
}

}  // namespace heddle::ir
