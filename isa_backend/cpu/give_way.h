// One thread runs a whole work-group, so a sub-group that waits for another by polling memory must let the others run.
#pragma once

#include "llvm/IR/Function.h"

namespace heddle::cpu {

// The operand of a barrier call that only gives way: it waits for nobody.
inline constexpr uint32_t kGiveWay = 1 << 16;

// Puts such a call into each loop that polls. Returns whether there is any.
bool GiveWayWhilePolling(llvm::Function& kernel);

}  // namespace heddle::cpu
