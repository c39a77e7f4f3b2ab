// Partial linearisation, after Moll and Hack (PLDI 2018). At each node we know the later nodes at which lanes may be
// waiting, and always go to the earliest. Lanes that leave a divergent loop wait at its continuation, until all have.
#include "isa_backend/cpu/vectoriser/linear_flow.h"

#include <algorithm>
#include <set>

#include "llvm/IR/CFG.h"

namespace heddle::cpu {
namespace {

using analysis::BlockOrder;

class Lineariser {
 public:
  Lineariser(const BlockOrder& order, const analysis::Divergence& divergence)
      : order_(order), divergence_(divergence), plan_(order.size()), arrivals_(order.size()) {
    FindControlEquivalents();
  }

  std::vector<LinearNode> Run(llvm::function_ref<bool(const llvm::BasicBlock&)> must_have_lanes) && {
    for (unsigned index = 0; index < order_.size(); ++index) {
      const BlockOrder::Node& node = order_[index];
      if (node.block) {
        PlanMask(index);
        if (!arrivals_[index].has_lanes && (must_have_lanes(*node.block) || SteersUniformFlow(*node.block))) {
          plan_[index].skip_to = Route(index, {});
          arrivals_[index].has_lanes = true;
        }
        PlanBranch(index);
      } else if (divergence_.IsDivergent(node.loop)) {
        plan_[index].next = {Route(index, node.successors)};
      }
    }
    return std::move(plan_);
  }

 private:
  // What the nodes before one tell about it.
  struct Arrival {
    std::set<unsigned> waiting;
    std::optional<unsigned> equivalent;   // An earlier node that exactly the same lanes pass.
    std::optional<unsigned> mask_source;  // Of the uniform edges that lead here.
    bool is_irregular = false;            // It is entered in some other way as well.
    bool has_lanes = true;
  };

  // A node is equivalent to a dominator that it post-dominates within one iteration of their loop.
  void FindControlEquivalents() {
    const unsigned none = order_.size();
    std::vector<unsigned> post_dominator(order_.size(), none);
    for (unsigned index = order_.size(); index-- > 0;) {
      const BlockOrder::Node& node = order_[index];
      if (node.successors.empty()) continue;
      unsigned common = node.successors.front();
      for (unsigned other : node.successors) {
        while (common != other) {
          unsigned& earlier = common < other ? common : other;
          earlier = post_dominator[earlier];
        }
      }
      post_dominator[index] = common;
      if (!node.block) continue;
      const auto is_in_inner_loop = [&](const llvm::Loop* loop) { return loop && !loop->contains(node.block); };
      while (common != none && is_in_inner_loop(order_[common].loop)) common = post_dominator[common];
      if (common != none && order_[common].block && order_[common].loop == node.loop &&
          order_.dominators().dominates(node.block, order_[common].block)) {
        arrivals_[common].equivalent = index;
      }
    }
  }

  void PlanMask(unsigned index) {
    Arrival& arrival = arrivals_[index];
    const BlockOrder::Node& node = order_[index];
    const bool heads_divergent_loop = order_.loops().isLoopHeader(node.block) && divergence_.IsDivergent(node.loop);
    if (arrival.equivalent) {
      plan_[index].mask_source = plan_[*arrival.equivalent].mask_source;
      arrival.has_lanes = arrivals_[*arrival.equivalent].has_lanes;
    } else if (arrival.is_irregular || heads_divergent_loop) {
      plan_[index].mask_source = index;
      arrival.has_lanes = heads_divergent_loop;
    } else {
      plan_[index].mask_source = arrival.mask_source.value_or(index);
    }
    if (arrival.waiting.empty()) arrival.has_lanes = true;
  }

  // Without lanes the values are arbitrary, so they must not decide a branch or replace the value of a phi.
  bool SteersUniformFlow(const llvm::BasicBlock& block) const {
    if (llvm::succ_size(&block) > 1 && !divergence_.HasDivergentBranch(&block)) return true;
    return llvm::any_of(llvm::successors(&block), [&](const llvm::BasicBlock* successor) {
      if (order_.loops().isLoopHeader(successor)) return order_.IndexOf(successor) > order_.IndexOf(&block);
      return !successor->phis().empty() && !successor->getUniquePredecessor() && !divergence_.IsJoin(successor);
    });
  }

  void PlanBranch(unsigned index) {
    const BlockOrder::Node& node = order_[index];
    if (divergence_.HasDivergentBranch(node.block)) {
      plan_[index].next = {Route(index, node.successors)};
      for (const unsigned successor : node.successors) arrivals_[successor].is_irregular = true;
      return;
    }
    for (const unsigned successor : node.successors) {
      const BlockOrder::Node& target = order_[successor];
      const bool repeats_uniform_loop = !target.block && !divergence_.IsDivergent(target.loop);
      plan_[index].next.push_back(repeats_uniform_loop ? order_.IndexOf(target.loop->getHeader())
                                                       : Route(index, successor));
      Arrival& arrival = arrivals_[successor];
      arrival.is_irregular |= arrival.mask_source.value_or(plan_[index].mask_source) != plan_[index].mask_source;
      arrival.mask_source = plan_[index].mask_source;
      arrival.has_lanes &= arrivals_[index].has_lanes;
    }
  }

  // Sends lanes from a node to its targets, and returns the earliest node that has some.
  unsigned Route(unsigned from, llvm::ArrayRef<unsigned> targets) {
    std::set<unsigned> waiting = arrivals_[from].waiting;
    for (const unsigned target : targets) {
      waiting.insert(FirstStop(from, target));
      arrivals_[target].is_irregular |= !order_[from].block;
    }
    const unsigned next = waiting.extract(waiting.begin()).value();
    for (const unsigned node : waiting) arrivals_[node].is_irregular = true;
    arrivals_[next].waiting.merge(waiting);
    return next;
  }

  unsigned FirstStop(unsigned from, unsigned target) const {
    for (const llvm::Loop* loop = order_[from].loop; loop; loop = loop->getParentLoop()) {
      const unsigned continuation = order_.ContinuationOf(loop);
      if (from < continuation && continuation < target && divergence_.IsDivergent(loop)) return continuation;
    }
    return target;
  }

  const BlockOrder& order_;
  const analysis::Divergence& divergence_;
  std::vector<LinearNode> plan_;
  std::vector<Arrival> arrivals_;
};

}  // namespace

std::vector<LinearNode> LineariseFlow(const BlockOrder& order, const analysis::Divergence& divergence,
                                      llvm::function_ref<bool(const llvm::BasicBlock&)> must_have_lanes) {
  return Lineariser(order, divergence).Run(must_have_lanes);
}

}  // namespace heddle::cpu
