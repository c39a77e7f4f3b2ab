#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdint>

namespace heddle::os {

// std::atomic::wait spins on its own terms and keeps a table of waiters that a forked child would inherit.
using Futex = std::atomic<uint32_t>;

// Sleeps if `word` still holds `expected`. May return early.
inline void FutexWait(const Futex& word, uint32_t expected) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, expected, nullptr);
}

inline void FutexWake(const Futex& word, int threads = INT_MAX) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, threads);
}

}  // namespace heddle::os
