// How work-items map to threads: a thread takes `width` consecutive linear local ids.
#pragma once

#include <optional>

#include "gpu_hw/generation.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/analysis/shape_analysis.h"
#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

struct Grid {
  unsigned width = 0;
  bool width_is_fixed = false;       // Otherwise narrower threads compute the same.
  std::optional<Extent> local_size;  // Of the groups that are dispatched.
  bool is_tiled = false;             // Those groups are the compiler's choice, and may overhang the grid.
  bool has_all_local_ids = false;    // Threads are given those that they do not read, too.

  // Every lane of every thread has a work-item, and they are neighbours in the first dimension.
  bool HasWholeRows() const { return local_size && (*local_size)[0] % width == 0; }
  bool IsOneThread() const { return local_size && Volume(*local_size) <= width; }
};

// The widest threads that suit the kernel, which has been flattened. `width` overrides a free choice.
Grid ChooseGrid(const llvm::Function& kernel, const KernelAbi& abi, const LaunchAssumptions& assumptions,
                bool for_intel_driver, std::optional<unsigned> width);

// Expresses all ids by group ids, local ids and the lane, and ends the work-items that overhang the grid.
void LowerIds(llvm::Function& kernel, const Grid& grid, const LaunchAssumptions& assumptions);

// Which values are the same in all lanes. Where EUs are fused, the second axis is the partner thread: the two share
// their branches, so a branch is uniform only if they agree.
analysis::ShapeAnalysis AnalyseShapes(const analysis::BlockOrder& order, const Grid& grid,
                                      const hw::Generation& generation);

}  // namespace heddle::gen::lowering
