#pragma once

#include "llvm/IR/Function.h"

namespace heddle::cpu {

// What a flattened kernel needs from its work-group.
struct KernelTraits {
  bool reads_group_ids = false;  // Local or group ids.
  bool uses_local_variables = false;
  bool uses_local_arguments = false;
  bool uses_barriers = false;
  bool uses_sub_groups = false;

  bool Cooperates() const { return uses_local_variables || uses_local_arguments || uses_barriers || uses_sub_groups; }
};

KernelTraits FindTraits(const llvm::Function& kernel);

}  // namespace heddle::cpu
