#include "isa_backend/gen/machine/dead_code.h"

#include <ranges>

namespace heddle::gen::machine {
namespace {

// Calls visit(op, is_needed) from the block's end to its start.
template <typename Visit>
void WalkBackwards(Block& block, const std::vector<bool>& is_read, Visit visit) {
  uint32_t live_flags = block.exit.targets.size() == 2 ? 1u << block.exit.flag : 0;
  for (Op& op : std::views::reverse(block.ops)) {
    const uint32_t flag = 1u << op.flag;
    const bool is_needed = op.has_effects || (op.destination.IsVariable() && is_read[op.destination.variable]) ||
                           (op.WritesFlag() && (live_flags & flag) != 0);
    if (is_needed && op.WritesFlag()) live_flags &= ~flag;
    if (is_needed && op.ReadsFlag()) live_flags |= flag;
    visit(op, is_needed);
  }
}

}  // namespace

void RemoveDeadCode(Program& program) {
  std::vector<bool> is_read(program.variables.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (Block& block : std::views::reverse(program.blocks)) {
      WalkBackwards(block, is_read, [&](const Op& op, bool is_needed) {
        if (!is_needed) return;
        op.ForEachRead([&](const Ref& source) {
          changed |= !is_read[source.variable];
          is_read[source.variable] = true;
        });
      });
    }
  }
  for (Block& block : program.blocks) {
    std::vector<Op> kept;
    WalkBackwards(block, is_read, [&](Op& op, bool is_needed) {
      if (op.WritesFlag() && !is_read[op.destination.variable]) op.destination.kind = Ref::Kind::kNone;
      if (is_needed) kept.push_back(op);
    });
    block.ops.assign(kept.rbegin(), kept.rend());
  }
}

}  // namespace heddle::gen::machine
