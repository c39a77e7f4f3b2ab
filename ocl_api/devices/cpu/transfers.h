#pragma once

#include <cstdint>

#include "ocl_api/hal/work.h"
#include "platform/task/pool.h"

namespace heddle::cpu {

// Copies and fills host memory on all cores.
class Transfers {
 public:
  // Transfers that touch more than `cache_bytes` write around the caches.
  Transfers(task::Pool& pool, uint64_t cache_bytes) : pool_(pool), cache_bytes_(cache_bytes) {}

  // On one core.
  static uint64_t EstimateNanoseconds(const Extent& extent);

  void Copy(const hal::Copy& copy) const;
  void Fill(const hal::Fill& fill) const;

 private:
  void CopyBytes(std::byte* to, const std::byte* from, uint64_t bytes) const;

  task::Pool& pool_;
  uint64_t cache_bytes_;
};

}  // namespace heddle::cpu
