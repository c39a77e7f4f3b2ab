// Each edge out of a divergent branch sends a label forward through the block order. A node that two labels reach is a
// join and sends its own. The walk ends where a single node is left: there the lanes are together again.
#include "isa_backend/analysis/divergence.h"

#include <map>

namespace heddle::analysis {

bool Divergence::AddDivergentBranch(const llvm::BasicBlock* block) {
  const unsigned branch = order_.IndexOf(block);
  if (branches_[branch]) return false;
  branches_.set(branch);

  std::map<unsigned, unsigned> labels;
  const auto send = [&](unsigned label, unsigned node) {
    const auto [entry, is_first] = labels.emplace(node, label);
    if (is_first || entry->second == label) return;
    joins_.set(node);
    entry->second = node;
  };
  // No node has a number this high, so a successor that is reached twice is seen as a join.
  for (const unsigned successor : order_[branch].successors) send(order_.size() + successor, successor);

  while (labels.size() > 1) {
    const auto [index, label] = *labels.begin();
    labels.erase(labels.begin());
    regions_.set(index);
    const BlockOrder::Node& node = order_[index];
    if (node.block) {
      for (const unsigned successor : node.successors) send(label, successor);
    } else if (node.loop->contains(block)) {
      // Some lanes go round again while others have left.
      loops_.insert(node.loop);
      regions_.set(order_.IndexOf(node.loop->getHeader()), index);
      for (const unsigned exit : node.successors) {
        joins_.set(exit);
        labels[exit] = exit;
      }
    }
  }
  return true;
}

}  // namespace heddle::analysis
