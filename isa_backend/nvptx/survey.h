#pragma once

#include "llvm/IR/Function.h"

namespace heddle::nvptx {

// What an optimised kernel does, as far as that restricts or suggests a layout.
struct Survey {
  bool shares_within_group = false;  // Through local memory or barriers.
  bool uses_sub_groups = false;
  bool has_assembly = false;
  // It may wait for other work-items without a barrier, or count on a warp's lock step.
  bool synchronises_by_hand = false;
  bool has_private_arrays = false;
  bool has_loops = false;
  unsigned instructions = 0;

  bool NeedsGroups() const { return shares_within_group || uses_sub_groups || synchronises_by_hand; }
  bool AllowsMerging() const {
    return !uses_sub_groups && !has_assembly && !synchronises_by_hand && !has_private_arrays;
  }
};

Survey SurveyKernel(const llvm::Function& kernel);

}  // namespace heddle::nvptx
