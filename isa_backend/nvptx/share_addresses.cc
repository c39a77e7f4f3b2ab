#include "isa_backend/nvptx/share_addresses.h"

#include <map>

#include "isa_backend/analysis/access_groups.h"
#include "isa_backend/analysis/address_form.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::nvptx {
namespace {

// Instructions have a signed displacement of 24 bits.
constexpr int64_t kReach = 1 << 23;

struct Anchor {
  llvm::Instruction* access;
  int64_t displacement;
};

// Equal for addresses that differ by a constant.
auto KeyOf(analysis::AddressForm form) {
  llvm::sort(form.terms);
  return std::pair(form.root, std::move(form.terms));
}

}  // namespace

void ShareAddresses(llvm::Function& kernel, bool small_buffers) {
  const llvm::DominatorTree dominators(kernel);
  std::map<decltype(KeyOf({})), std::vector<Anchor>> anchors;
  for (const llvm::DomTreeNode* node : llvm::depth_first(dominators.getRootNode())) {
    for (llvm::Instruction& access : *node->getBlock()) {
      if (!analysis::IsPlainAccess(access)) continue;
      llvm::Use& pointer = access.getOperandUse(llvm::isa<llvm::StoreInst>(access) ? 1 : 0);
      const analysis::AddressForm form = analysis::DecomposeAddress(pointer, kernel.getDataLayout(), small_buffers);
      std::vector<Anchor>& earlier = anchors[KeyOf(form)];
      // The anchor must have run: only then is it known to lie in the object, which makes the distance exact.
      while (!earlier.empty() && !dominators.dominates(earlier.back().access->getParent(), node->getBlock()))
        earlier.pop_back();
      const auto near = llvm::find_if(
          earlier, [&](const Anchor& one) { return std::abs(form.displacement - one.displacement) < kReach; });
      if (near == earlier.end()) {
        earlier.push_back({&access, form.displacement});
        continue;
      }
      llvm::IRBuilder<> builder(&access);
      llvm::Value* base = llvm::getLoadStorePointerOperand(near->access);
      const int64_t distance = form.displacement - near->displacement;
      pointer.set(distance == 0 ? base : builder.CreatePtrAdd(base, builder.getInt64(distance)));
    }
  }
}

}  // namespace heddle::nvptx
