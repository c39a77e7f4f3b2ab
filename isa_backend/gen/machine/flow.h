// How the lanes of one thread follow different paths through code that is laid out in one order.
//
// A masked branch parks its lanes at their target, and the thread goes on to the next block where any lane waits. So
// the thread may pass through every block between a masked branch and its target, and must not jump over such a target.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// For each block, the loops that it is in, from the innermost.
std::vector<std::vector<const Loop*>> LoopsAround(const Program& program);

// Given the divergent exits as masked, also masks those that would jump over waiting lanes. Without goto,
// that is any jump at all while lanes wait.
void MaskExits(Program& program);

// For each block, whether lanes may be waiting for a later one when the thread gets there.
std::vector<bool> FindPartialBlocks(const Program& program);

// For each block, the nearest later one at which lanes may be waiting once it has branched.
std::vector<std::optional<uint32_t>> NextJoins(const Program& program);

}  // namespace heddle::gen::machine
