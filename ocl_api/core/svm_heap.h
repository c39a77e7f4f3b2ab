#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "ocl_api/core/residency.h"
#include "platform/os/host_block.h"

namespace heddle::ocl {

// A context's clSVMAlloc allocations. They are plain host memory, for devices that can use any.
class SvmHeap {
 public:
  // Null if there is not enough memory.
  void* Allocate(uint64_t bytes);
  // Ignores a pointer that Allocate did not return.
  void Free(const void* pointer);

  // The addresses of the allocation that `pointer` points into.
  std::optional<ByteRange> Find(const void* pointer) const;
  // False only if the bytes start in an allocation and run past its end.
  bool Admits(const void* pointer, uint64_t bytes) const;

 private:
  struct Allocation {
    os::HostBlock block;
    uint64_t bytes;
  };

  mutable std::mutex mutex_;
  std::map<uintptr_t, Allocation> allocations_;
};

}  // namespace heddle::ocl
