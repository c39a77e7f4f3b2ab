#include "isa_backend/gen/machine/lifetimes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isa_backend/gen/machine/flow.h"

namespace heddle::gen::machine {
namespace {

// How often a loop is guessed to repeat.
constexpr float kIterations = 8;

void Touch(Lifetime& lifetime, uint32_t time) {
  lifetime.start = std::min(lifetime.start, time);
  lifetime.end = std::max(lifetime.end, time);
}

// What enters a loop is needed in every iteration. What leaves a divergent one may have been written in any.
void ExtendOverLoop(Lifetime& lifetime, const Variable& variable, const Loop& loop, uint32_t start, uint32_t end) {
  if (lifetime.start < start) lifetime.end = std::max(lifetime.end, end);
  if (lifetime.end > end && loop.is_divergent && variable.kind != Variable::Kind::kScalar) {
    lifetime.outlives_lanes |= lifetime.start > start;
    lifetime.start = std::min(lifetime.start, start);
  }
}

}  // namespace

std::vector<Lifetime> FindLifetimes(const Program& program) {
  std::vector<Lifetime> lifetimes(program.variables.size());
  std::vector<uint32_t> block_starts;
  uint32_t time = 2;
  for (const Block& block : program.blocks) {
    block_starts.push_back(time);
    const float weight = std::pow(kIterations, static_cast<float>(std::min(block.loop_depth, 8u)));
    for (const Op& op : block.ops) {
      op.ForEachRead([&](const Ref& source) {
        Touch(lifetimes[source.variable], op.ReadsInPlace(source) ? time : time + 1);
        lifetimes[source.variable].uses += weight;
      });
      if (op.destination.IsVariable()) {
        Lifetime& written = lifetimes[op.destination.variable];
        Touch(written, time + 1);
        written.uses += weight;
        ++written.writes;
      }
      time += 2;
    }
  }
  block_starts.push_back(time);

  Touch(lifetimes[Program::kHeader], time);
  const std::vector<std::vector<const Loop*>> loops = LoopsAround(program);
  for (size_t index = 0; index < lifetimes.size(); ++index) {
    const Variable& variable = program.variables[index];
    Lifetime& lifetime = lifetimes[index];
    if (!lifetime.IsUsed()) continue;
    if (variable.is_input) lifetime.start = 0;
    if (program.loops.empty()) continue;
    // Only a loop in which it starts or ends can lengthen it.
    for (const uint32_t edge : {lifetime.start, lifetime.end}) {
      const size_t block = std::ranges::upper_bound(block_starts, edge) - block_starts.begin() - 1;
      if (block >= loops.size()) continue;
      for (const Loop* loop : loops[block])
        ExtendOverLoop(lifetime, variable, *loop, block_starts[loop->first], block_starts[loop->last + 1] - 1);
    }
  }
  return lifetimes;
}

uint32_t PeakPressure(const Program& program) {
  const std::vector<Lifetime> lifetimes = FindLifetimes(program);
  std::vector<int32_t> changes(lifetimes[Program::kHeader].end + 2);
  for (size_t index = 0; index < lifetimes.size(); ++index) {
    if (!lifetimes[index].IsUsed()) continue;
    changes[lifetimes[index].start] += program.variables[index].bytes;
    changes[lifetimes[index].end + 1] -= program.variables[index].bytes;
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  return std::ranges::max(changes);
}

}  // namespace heddle::gen::machine
