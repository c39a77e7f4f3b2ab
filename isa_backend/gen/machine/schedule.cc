// A list scheduler that runs before registers are allocated.
//
// The given order is known to fit, so it is the default. Where the next operation in that order would have to wait, a
// later one that is ready takes the slot, the one with the longest path to the block's end first. Its result is then
// live ahead of time, and is charged against the spare space until the given order has caught up with it.
#include "isa_backend/gen/machine/schedule.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace heddle::gen::machine {
namespace {

// Rough cycles for a thread that has its EU to itself. Only their proportions matter.
constexpr uint32_t kLanesPerCycle = 4;
constexpr uint32_t kAluLatency = 10;
constexpr uint32_t kMathLatency = 24;
constexpr uint32_t kLocalLatency = 50;
constexpr uint32_t kGlobalLatency = 200;

// Bounds the search among ready operations, and with it the time for huge blocks.
constexpr int kCandidates = 32;

uint32_t LatencyOf(const Op& op) {
  if (op.action == Action::kSend) return op.request.surface == kLocalMemorySurface ? kLocalLatency : kGlobalLatency;
  return op.opcode == Opcode::kMath ? kMathLatency : kAluLatency;
}

struct Node {
  struct Edge {
    uint32_t later;
    uint32_t latency;
  };

  std::vector<Edge> edges;
  uint32_t waiting_for = 0;
  uint32_t ready_at = 0;
  uint32_t path = 0;
  uint32_t charge = 0;
  bool is_done = false;
};

class Dependences {
 public:
  explicit Dependences(const std::vector<Op>& ops) : nodes_(ops.size()) {
    for (uint32_t index = 0; index < ops.size(); ++index) {
      const Op& op = ops[index];
      op.ForEachRead([&](const Ref& source) { Read(variables_[source.variable], index); });
      if (op.ReadsFlag()) Read(flags_[op.flag], index);
      if (op.action == Action::kSend) Read(memory_, index);
      if (op.destination.IsVariable()) Write(variables_[op.destination.variable], index, LatencyOf(op));
      if (op.WritesFlag()) Write(flags_[op.flag], index, kAluLatency);
      if (op.has_effects) Write(memory_, index, 0);
    }
    for (uint32_t index = ops.size(); index-- > 0;) {
      Node& node = nodes_[index];
      for (const Node::Edge& edge : node.edges) node.path = std::max(node.path, edge.latency + nodes_[edge.later].path);
    }
  }

  std::vector<Node> Take() { return std::move(nodes_); }

 private:
  struct Resource {
    std::optional<uint32_t> writer;
    uint32_t latency = 0;
    std::vector<uint32_t> readers;
  };

  void Order(uint32_t earlier, uint32_t later, uint32_t latency) {
    if (earlier == later) return;
    nodes_[earlier].edges.push_back({later, latency});
    ++nodes_[later].waiting_for;
  }

  void Read(Resource& resource, uint32_t index) {
    if (resource.writer) Order(*resource.writer, index, resource.latency);
    resource.readers.push_back(index);
  }

  void Write(Resource& resource, uint32_t index, uint32_t latency) {
    if (resource.writer) Order(*resource.writer, index, 0);
    for (const uint32_t reader : resource.readers) Order(reader, index, 0);
    resource = {index, latency};
  }

  std::vector<Node> nodes_;
  absl::flat_hash_map<uint32_t, Resource> variables_;
  std::array<Resource, 4> flags_;
  Resource memory_;
};

class BlockScheduler {
 public:
  BlockScheduler(const Program& program, const std::vector<Op>& ops, uint32_t spare_bytes)
      : program_(program), ops_(ops), nodes_(Dependences(ops).Take()), spare_bytes_(spare_bytes) {}

  std::vector<Op> Run() {
    for (uint32_t index = 0; index < nodes_.size(); ++index) {
      if (nodes_[index].waiting_for == 0) available_.insert(index);
    }
    for (uint32_t next = 0; next < nodes_.size(); ++next) {
      while (!nodes_[next].is_done) Issue(nodes_[next].ready_at > clock_ ? Filler(next) : next, next);
      spare_bytes_ += nodes_[next].charge;
    }
    return std::move(order_);
  }

 private:
  uint32_t ResultBytes(uint32_t index) const {
    const Ref& destination = ops_[index].destination;
    return destination.IsVariable() ? program_.variables[destination.variable].bytes : 0;
  }

  // What to do while `next` waits.
  uint32_t Filler(uint32_t next) const {
    uint32_t best = next;
    int tried = 0;
    for (const uint32_t index : available_) {
      if (++tried > kCandidates) break;
      const Node& node = nodes_[index];
      if (node.ready_at >= nodes_[next].ready_at || ResultBytes(index) > spare_bytes_) continue;
      if (best == next || node.path > nodes_[best].path) best = index;
    }
    return best;
  }

  void Issue(uint32_t index, uint32_t next) {
    Node& node = nodes_[index];
    node.is_done = true;
    node.charge = index == next ? 0 : ResultBytes(index);
    spare_bytes_ -= node.charge;
    available_.erase(index);
    order_.push_back(ops_[index]);
    clock_ = std::max(clock_, node.ready_at);
    for (const Node::Edge& edge : node.edges) {
      Node& later = nodes_[edge.later];
      later.ready_at = std::max(later.ready_at, clock_ + edge.latency);
      if (--later.waiting_for == 0) available_.insert(edge.later);
    }
    clock_ += std::max(ops_[index].channels / kLanesPerCycle, 2u);
  }

  const Program& program_;
  const std::vector<Op>& ops_;
  std::vector<Node> nodes_;
  uint32_t spare_bytes_;
  uint32_t clock_ = 0;
  std::set<uint32_t> available_;
  std::vector<Op> order_;
};

// Depth first from the effects and the results that leave the block, in their order.
std::vector<Op> InOrderOfDemand(const std::vector<Op>& ops) {
  std::vector<Node> nodes = Dependences(ops).Take();
  std::vector<std::vector<uint32_t>> needs(ops.size());  // Each from the last to the first.
  for (uint32_t index = ops.size(); index-- > 0;) {
    for (const Node::Edge& edge : nodes[index].edges) needs[edge.later].push_back(index);
  }
  std::vector<Op> order;
  std::vector<uint32_t> pending;
  for (uint32_t root = 0; root < ops.size(); ++root) {
    if (ops[root].has_effects || nodes[root].edges.empty()) pending.push_back(root);
    while (!pending.empty()) {
      const uint32_t index = pending.back();
      if (!needs[index].empty()) {
        pending.push_back(needs[index].back());
        needs[index].pop_back();
        continue;
      }
      pending.pop_back();
      if (!std::exchange(nodes[index].is_done, true)) order.push_back(ops[index]);
    }
  }
  return order;
}

}  // namespace

void ComputeOnDemand(Program& program) {
  for (Block& block : program.blocks) block.ops = InOrderOfDemand(block.ops);
}

void Schedule(Program& program, uint32_t spare_bytes) {
  for (Block& block : program.blocks) block.ops = BlockScheduler(program, block.ops, spare_bytes).Run();
}

}  // namespace heddle::gen::machine
