#pragma once

#include <cstdint>

#include "platform/os/futex.h"

namespace heddle::task {

// A flag that is raised once. Unlike absl::Notification, raising it takes no lock and, if nobody sleeps on it, no
// system call.
class Notification {
 public:
  bool IsNotified() const { return state_.load(std::memory_order_acquire) == kNotified; }

  void Notify() {
    if (state_.exchange(kNotified) == kAwaited) os::FutexWake(state_);
  }

  void Wait() const {
    uint32_t expected = kPending;
    state_.compare_exchange_strong(expected, kAwaited);
    while (!IsNotified()) os::FutexWait(state_, kAwaited);
  }

 private:
  enum : uint32_t { kPending, kAwaited, kNotified };

  mutable os::Futex state_ = kPending;
};

}  // namespace heddle::task
