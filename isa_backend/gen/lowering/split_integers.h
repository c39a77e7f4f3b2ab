#pragma once

#include "absl/status/status.h"
#include "llvm/IR/Function.h"

namespace heddle::gen::lowering {

// Turns every pointer, half, and integer other than an i1 into i32 values. Memory accesses must be native calls by now,
// and operations expanded. A primitive that returns an i64 or a pointer stays, with a cast to i32 as its only user.
//
// Gen9's 64-bit integer instructions go unused: they cover half as many lanes, and most high halves turn out dead.
absl::Status SplitIntegers(llvm::Function& function);

}  // namespace heddle::gen::lowering
