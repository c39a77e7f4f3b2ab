#include "isa_backend/cpu/forward_stores.h"

#include <vector>

#include "isa_backend/analysis/access_groups.h"
#include "isa_backend/analysis/memory_access.h"
#include "llvm/IR/Instructions.h"

namespace heddle::cpu {
namespace {

// Keeps the time linear in the length of a block.
constexpr size_t kMaxStoresRemembered = 16;

void ForwardInBlock(llvm::BasicBlock& block, llvm::AAResults& all_aliases, bool small_buffers) {
  llvm::BatchAAResults aliases(all_aliases);
  std::vector<analysis::MemoryAccess> stores;
  std::vector<std::pair<llvm::Instruction*, llvm::Instruction*>> store_for_load;
  for (llvm::Instruction& instruction : block) {
    if (!analysis::IsPlainAccess(instruction)) {
      if (instruction.mayReadOrWriteMemory()) stores.clear();
      continue;
    }
    const analysis::MemoryAccess access(instruction, small_buffers);
    if (llvm::isa<llvm::StoreInst>(instruction)) {
      std::erase_if(stores, [&](const auto& earlier) { return access.MayOverlap(earlier, aliases); });
      if (stores.size() == kMaxStoresRemembered) stores.erase(stores.begin());
      stores.push_back(access);
      continue;
    }
    const auto same = llvm::find_if(stores, [&](const analysis::MemoryAccess& store) {
      return store.form.DiffersByConstant(access.form) && store.form.displacement == access.form.displacement &&
             llvm::getLoadStoreType(store.instruction) == instruction.getType();
    });
    if (same != stores.end()) store_for_load.emplace_back(&instruction, same->instruction);
  }
  // Only now, since the forms and the alias cache refer to the loads.
  for (const auto& [load, store] : store_for_load) {
    load->replaceAllUsesWith(store->getOperand(0));
    load->eraseFromParent();
  }
}

}  // namespace

void ForwardStores(llvm::Function& kernel, transforms::PassRunner& passes, bool small_buffers) {
  llvm::AAResults& aliases = passes.FreshAnalyses().getResult<llvm::AAManager>(kernel);
  for (llvm::BasicBlock& block : kernel) ForwardInBlock(block, aliases, small_buffers);
}

}  // namespace heddle::cpu
