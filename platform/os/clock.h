#pragma once

#include <chrono>
#include <cstdint>

namespace heddle::os {

// The one clock behind profiling counters and every timing decision.
inline uint64_t NowNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace heddle::os
