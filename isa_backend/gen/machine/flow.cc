#include "isa_backend/gen/machine/flow.h"

#include <algorithm>
#include <set>

namespace heddle::gen::machine {
namespace {

// For each block, the targets at which lanes may start to wait from there on. Lanes that leave a loop wait during all
// of its later iterations.
std::vector<std::vector<uint32_t>> WaitsByStart(const Program& program) {
  const std::vector<std::vector<const Loop*>> loops = LoopsAround(program);
  std::vector<std::vector<uint32_t>> waits(program.blocks.size());
  for (uint32_t index = 0; index < program.blocks.size(); ++index) {
    const Exit& exit = program.blocks[index].exit;
    if (!exit.is_masked) continue;
    const bool is_latch = std::ranges::min(exit.targets) <= index;
    for (const uint32_t target : exit.targets) {
      if (target <= index || (target == index + 1 && !is_latch)) continue;
      uint32_t start = index;
      for (const Loop* loop : loops[index]) {
        if (target > loop->last) start = loop->first;
      }
      waits[start].push_back(target);
    }
  }
  return waits;
}

}  // namespace

std::vector<std::vector<const Loop*>> LoopsAround(const Program& program) {
  std::vector<std::vector<const Loop*>> loops(program.blocks.size());
  for (const Loop& loop : program.loops) {
    for (uint32_t block = loop.first; block <= loop.last; ++block) loops[block].push_back(&loop);
  }
  return loops;
}

std::vector<std::optional<uint32_t>> NextJoins(const Program& program) {
  std::vector<std::optional<uint32_t>> joins;
  std::set<uint32_t> waiting;
  for (const std::vector<uint32_t>& targets : WaitsByStart(program)) {
    waiting.erase(joins.size());
    waiting.insert(targets.begin(), targets.end());
    joins.push_back(waiting.empty() ? std::nullopt : std::optional(*waiting.begin()));
  }
  return joins;
}

std::vector<bool> FindPartialBlocks(const Program& program) {
  std::vector<bool> is_partial;
  uint32_t furthest = 0;
  for (const std::vector<uint32_t>& targets : WaitsByStart(program)) {
    is_partial.push_back(furthest > is_partial.size());
    for (const uint32_t target : targets) furthest = std::max(furthest, target);
  }
  return is_partial;
}

void MaskExits(Program& program) {
  for (bool changed = true; changed;) {
    changed = false;
    const std::vector<std::optional<uint32_t>> joins = NextJoins(program);
    for (uint32_t index = 0; index < program.blocks.size(); ++index) {
      Exit& exit = program.blocks[index].exit;
      if (exit.is_masked || !joins[index] || exit.targets.empty()) continue;
      if (program.generation->has_goto ? std::ranges::max(exit.targets) <= *joins[index]
                                       : exit.targets == std::vector{index + 1})
        continue;
      changed = exit.is_masked = true;
    }
  }
}

}  // namespace heddle::gen::machine
