#include "isa_backend/nvptx/memory_rules.h"

#include "isa_backend/analysis/access_groups.h"
#include "isa_backend/analysis/memory_objects.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::nvptx {
namespace {

using llvm::AtomicOrdering;

std::optional<unsigned> BufferOf(const llvm::Value* pointer) {
  const llvm::Value* object = analysis::UniqueObject(const_cast<llvm::Value*>(pointer));
  if (!object || ir::CalledPrimitive(*object) != ir::Primitive::kGlobalBuffer) return std::nullopt;
  return ir::LiteralOperand(*object);
}

// Argument indices. Nothing if the kernel may write to any buffer.
std::optional<llvm::SmallDenseSet<unsigned>> WrittenBuffers(const llvm::Function& kernel) {
  llvm::SmallDenseSet<unsigned> written;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->isInlineAsm())
      return std::nullopt;
    const auto location = llvm::MemoryLocation::getOrNone(&instruction);
    if (!location || !instruction.mayWriteToMemory()) continue;
    if (llvm::is_contained({ir::kLocal, ir::kPrivate}, location->Ptr->getType()->getPointerAddressSpace())) continue;
    const std::optional<unsigned> buffer = BufferOf(location->Ptr);
    if (!buffer) return std::nullopt;
    written.insert(*buffer);
  }
  return written;
}

void OrderByFences(llvm::AtomicRMWInst& update, llvm::SyncScope::ID scope) {
  const AtomicOrdering order = update.getOrdering();
  llvm::IRBuilder<> builder(&update);
  if (llvm::isReleaseOrStronger(order)) builder.CreateFence(order, scope);
  builder.SetInsertPoint(update.getNextNode());
  if (llvm::isAcquireOrStronger(order)) builder.CreateFence(AtomicOrdering::Acquire, scope);
  update.setOrdering(AtomicOrdering::Monotonic);
}

}  // namespace

void MarkReadOnlyLoads(llvm::Function& kernel, bool disjoint_buffers) {
  const auto written = disjoint_buffers ? WrittenBuffers(kernel) : std::nullopt;
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (!load || !analysis::IsPlainAccess(*load)) continue;
    const std::optional<unsigned> buffer = written ? BufferOf(load->getPointerOperand()) : std::nullopt;
    if (load->getPointerAddressSpace() == ir::kConstant || (buffer && !written->contains(*buffer)))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(kernel.getContext(), {}));
  }
}

void ScopeAtomics(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    if (!instruction.isAtomic()) continue;
    const auto location = llvm::MemoryLocation::getOrNone(&instruction);
    const bool is_local = location && location->Ptr->getType()->getPointerAddressSpace() == ir::kLocal;
    const llvm::SyncScope::ID scope = kernel.getContext().getOrInsertSyncScopeID(is_local ? "block" : "device");
    llvm::setAtomicSyncScopeID(&instruction, scope);
    if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) OrderByFences(*update, scope);
  }
}

}  // namespace heddle::nvptx
