// How work-items are laid out on CUDA's threads and blocks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "isa_backend/abi/kernel_abi.h"

namespace heddle::nvptx {

inline constexpr unsigned kWarpThreads = 32;
inline constexpr unsigned kMaxBlockThreads = 1024;
// The most layouts that are offered for one kernel.
inline constexpr unsigned kTunings = 10;

// Work-items that one thread runs, in dimensions 0 and 1.
using Items = std::array<unsigned, 2>;

// The range is cut into units, each of which is a work-group or a tile that takes no notice of work-groups.
struct Layout {
  bool has_groups = true;
  // The threads of a unit, numbered in one dimension. If empty, a block has the shape of the launch's work-group.
  std::optional<Extent> threads;
  // Consecutive threads advance in dimension 1 rather than 0.
  bool is_transposed = false;

  Items items = {1, 1};
  // In dimension 0, a thread's work-items are a row of threads apart instead of being neighbours.
  bool is_spread = false;

  // More than one only for work-groups that take a warp, or a whole fraction of one.
  unsigned max_units_per_block = 1;
  // Roughly how many loads an unrolled loop should have under way.
  unsigned loads_in_flight = 8;

  unsigned items_per_thread() const { return items[0] * items[1]; }
  unsigned items_along(unsigned dimension) const { return dimension < items.size() ? items[dimension] : 1; }
  Extent UnitShape() const { return {(*threads)[0] * items[0], (*threads)[1] * items[1], (*threads)[2]}; }
  // Loads that are under way occupy registers, which the assembler would rather save in order to run more threads.
  bool SpendsRegisters() const { return loads_in_flight >= 32; }
};

}  // namespace heddle::nvptx
