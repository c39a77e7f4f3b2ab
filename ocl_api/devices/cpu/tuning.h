#pragma once

#include <cstdint>

namespace heddle::cpu {

// Handing work to another core and hearing back costs about a microsecond; a chunk has to be worth more than that.
inline constexpr uint64_t kGrainNanoseconds = 1'500;

// Work this short runs inside the call that enqueues it, which is no longer than a GPU driver takes to enqueue.
inline constexpr uint64_t kBriefNanoseconds = 15'000;

// One core's copy speed in its own caches, and its cost for starting a row.
inline constexpr uint64_t kCopyBytesPerNanosecond = 24;
inline constexpr uint64_t kRowNanoseconds = 4;

}  // namespace heddle::cpu
