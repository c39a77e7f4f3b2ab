#pragma once

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace heddle::frontend {

// Only the pages that get used take memory.
inline constexpr size_t kLargeStackBytes = size_t{256} << 20;

// Runs `work` on a thread with a stack of kLargeStackBytes, and waits for it. Clang and LLVM recurse as deep as the
// source nests, and the host's thread may have a stack of a few pages. One of LLVM's fatal errors ends only that
// thread, and is returned.
absl::Status RunOnLargeStack(absl::FunctionRef<void()> work);

}  // namespace heddle::frontend
