#include "isa_backend/gen/machine/liveness.h"

#include <algorithm>
#include <iterator>

#include "isa_backend/gen/machine/flow.h"

namespace heddle::gen::machine {
namespace {

using Variables = Liveness::Variables;

Variables Union(const Variables& a, const Variables& b) {
  Variables result;
  result.reserve(std::max(a.size(), b.size()));
  std::ranges::set_union(a, b, std::back_inserter(result));
  return result;
}

void Normalise(Variables& variables) {
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
}

}  // namespace

Liveness::Liveness(const Program& program, ScalarPaths paths, absl::FunctionRef<bool(uint32_t)> is_of_interest)
    : program_(program), live_in_(program.blocks.size()) {
  if (paths == ScalarPaths::kOfThread) joins_ = NextJoins(program);
  std::vector<Variables> written(program.blocks.size());
  std::vector<uint32_t> last_written_in(program.variables.size(), UINT32_MAX);
  for (uint32_t block = 0; block < program.blocks.size(); ++block) {
    for (const Op& op : program.blocks[block].ops) {
      op.ForEachRead([&](const Ref& source) {
        if (last_written_in[source.variable] != block && is_of_interest(source.variable))
          live_in_[block].push_back(source.variable);
      });
      if (!op.destination.IsVariable()) continue;
      last_written_in[op.destination.variable] = block;
      written[block].push_back(op.destination.variable);
    }
    Normalise(live_in_[block]);
    Normalise(written[block]);
  }
  // Only back edges call for another round.
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t block = program.blocks.size(); block-- > 0;) {
      Variables passing;
      std::ranges::set_difference(OutOf(block), written[block], std::back_inserter(passing));
      passing = Union(passing, live_in_[block]);
      changed |= passing.size() != live_in_[block].size() && !program.loops.empty();
      live_in_[block] = std::move(passing);
    }
  }
}

Variables Liveness::OutOf(uint32_t block) const {
  Variables live;
  if (!joins_.empty() && joins_[block]) {
    std::ranges::copy_if(live_in_[block + 1], std::back_inserter(live), [&](uint32_t variable) {
      return program_.variables[variable].kind == Variable::Kind::kScalar;
    });
  }
  for (const uint32_t target : program_.blocks[block].exit.targets) live = Union(live, live_in_[target]);
  return live;
}

}  // namespace heddle::gen::machine
