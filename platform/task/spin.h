#pragma once

#include <emmintrin.h>
#include <sched.h>

#include <cstdint>

#include "platform/os/clock.h"

namespace heddle::task {

// Waking a parked thread takes tens of microseconds. This bridges the gaps in a host's launch loop, and is still too
// short to show as load.
inline constexpr uint64_t kSpinNanoseconds = 250'000;

// Polls until `condition` holds, and returns false if it gave up first.
template <typename Condition>
bool SpinUntil(const Condition& condition, uint64_t nanoseconds = kSpinNanoseconds) {
  constexpr int kPollsPerYield = 128;
  for (const uint64_t deadline = os::NowNanoseconds() + nanoseconds;;) {
    for (int poll = 0; poll < kPollsPerYield; ++poll) {
      if (condition()) return true;
      _mm_pause();
    }
    if (os::NowNanoseconds() >= deadline) return false;
    sched_yield();  // The thread that we wait for may need this core.
  }
}

}  // namespace heddle::task
