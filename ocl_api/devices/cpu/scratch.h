#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace heddle::cpu {

// What one thread needs to run a kernel. Kernels have a stack of their own because they also run on the host's
// threads, whose stacks may be small.
struct Scratch {
  std::byte* stack_top = nullptr;
  std::byte* argument_block = nullptr;
  std::byte* local_memory = nullptr;
  std::byte* private_memory = nullptr;
};

// The calling thread's scratch, valid until its next call. Empty if the system has not that much memory.
std::optional<Scratch> ThreadScratch(uint64_t argument_bytes, uint64_t local_bytes, uint64_t private_bytes);

}  // namespace heddle::cpu
