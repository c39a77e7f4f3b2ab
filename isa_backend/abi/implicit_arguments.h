// Arguments that some kernels take after those of their source. Only the runtime sets them, but back ends and devices
// treat them as they do any other.
#pragma once

#include <cstdint>

#include "isa_backend/abi/kernel_abi.h"
#include "platform/base/arithmetic.h"

namespace heddle {

// The block of ProgramVariables starts at a multiple of this.
inline constexpr uint64_t kProgramVariablesAlignment = 4096;

// A range with non-uniform groups runs as up to eight regions, each a launch with groups of one size. A region's
// LaunchHeader describes the region alone, and this is what the kernel's work-item functions answer from.
struct WholeRange {
  Extent global_offset;
  Extent global_size;
  Extent num_groups;
  Extent local_size;   // As enqueued.
  Extent first_group;  // Of the region.
};

// Offsets in the argument block, for a kernel as the front end describes it.
struct ImplicitArguments {
  ImplicitArguments(const KernelAbi& abi, bool is_region) : block_bytes(abi.argument_block_bytes) {
    if (abi.uses_program_variables) program_variables = Append(sizeof(uint64_t));
    if (is_region) whole_range = Append(sizeof(WholeRange));
  }

  uint32_t block_bytes;
  uint32_t program_variables = 0;  // Holds the address of the block.
  uint32_t whole_range = 0;

 private:
  uint32_t Append(uint32_t bytes) {
    block_bytes = RoundUp<uint32_t>(block_bytes, sizeof(uint64_t)) + bytes;
    return block_bytes - bytes;
  }
};

// The kernel as back ends and devices see it. The program's variables come first, and the WholeRange last.
inline KernelAbi WithImplicitArguments(KernelAbi abi, bool is_region) {
  const ImplicitArguments implicit(abi, is_region);
  abi.argument_block_bytes = implicit.block_bytes;
  if (abi.uses_program_variables) {
    abi.arguments.push_back({ArgumentKind::kGlobal, implicit.program_variables, sizeof(uint64_t)});
  }
  if (is_region) {
    abi.arguments.push_back({ArgumentKind::kValue, implicit.whole_range, sizeof(WholeRange)});
    abi.required_local_size.reset();  // The last groups are smaller.
  }
  return abi;
}

}  // namespace heddle
