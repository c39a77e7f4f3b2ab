// What bif_library/math/avx512.cl calls and the CPU back end lowers. LLVM's own intrinsics take only whole registers.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace heddle::builtins {

// T (T), for float and double: the processor's estimate of 1 / sqrt(x). It is never folded, so every variant of a
// kernel gets the same bits.
inline bool IsRootEstimate(llvm::StringRef function) { return function.starts_with("x86.rsqrt."); }

}  // namespace heddle::builtins
