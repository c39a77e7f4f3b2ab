// Which variables some path reads before it writes them.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

class Liveness {
 public:
  using Variables = std::vector<uint32_t>;  // In rising order.

  // Whose paths count for a scalar. The thread's also leads through the blocks that parked lanes skip.
  enum class ScalarPaths : uint8_t { kOfLanes, kOfThread };

  Liveness(const Program& program, ScalarPaths paths, absl::FunctionRef<bool(uint32_t variable)> is_of_interest);

  const Variables& Into(uint32_t block) const { return live_in_[block]; }
  Variables OutOf(uint32_t block) const;

 private:
  const Program& program_;
  std::vector<std::optional<uint32_t>> joins_;  // Empty unless the thread's paths count.
  std::vector<Variables> live_in_;
};

}  // namespace heddle::gen::machine
