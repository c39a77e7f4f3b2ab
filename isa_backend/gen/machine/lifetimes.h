// When each variable needs its registers, as one interval over the code in its order.
//
// An interval has no holes. That wastes little once copies are coalesced, and makes divergence safe: whatever a parked
// lane will need stays reserved in all the blocks that the thread passes meanwhile.
#pragma once

#include <cstdint>
#include <vector>

#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Operation n, counting from 1, reads at time 2n and writes at 2n + 1. Inputs are written at time 0.
struct Lifetime {
  uint32_t start = UINT32_MAX;
  uint32_t end = 0;
  uint32_t writes = 0;
  float uses = 0;               // Reads and writes, weighted by how deep in loops they are.
  bool outlives_lanes = false;  // Lanes that have left a loop keep their value while the others write again.

  bool IsUsed() const { return start <= end; }
};

std::vector<Lifetime> FindLifetimes(const Program& program);

// The most bytes that are live at once.
uint32_t PeakPressure(const Program& program);

}  // namespace heddle::gen::machine
