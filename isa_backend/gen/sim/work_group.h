#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "isa_backend/gen/sim/kernel.h"
#include "isa_backend/gen/sim/launch.h"
#include "isa_backend/gen/sim/options.h"
#include "isa_backend/gen/sim/shared_functions.h"

namespace heddle::gen::sim {

// Memory that one host thread keeps from launch to launch.
struct GroupStorage {
  std::vector<Thread> threads;
  std::vector<std::byte> local_memory;
};

// Runs work-groups of a launch, one after the other, on the calling thread.
class GroupRunner {
 public:
  using GroupId = std::array<uint32_t, 3>;

  // `payload` is the walker's indirect data, or the CURBE. The threads take the hardware's slots from `first_slot` on.
  GroupRunner(const Launch& launch, const Kernel& kernel, std::span<const uint32_t> payload, uint32_t first_slot,
              GroupStorage& storage, const Options& options);
  GroupRunner(const GroupRunner&) = delete;
  GroupRunner& operator=(const GroupRunner&) = delete;

  // Gives up, without an error, once `cancelled` is set.
  absl::Status Run(const GroupId& group, const std::atomic<bool>& cancelled);

  const Counters& counters() const { return counters_; }
  uint64_t longest_thread_cycles() const { return longest_thread_cycles_; }
  const std::string& first_out_of_bounds() const { return shared_.surfaces.first_out_of_bounds(); }

 private:
  void Start(const GroupId& group, uint32_t index);
  uint32_t DispatchMask(uint32_t index) const;
  void Resume(const GroupId& group, uint32_t index);
  std::string Locate(const GroupId& group, uint32_t index) const;

  const Launch& launch_;
  const Kernel& kernel_;
  const std::span<const uint32_t> payload_;
  const uint32_t first_slot_;
  const Options& options_;
  const std::span<std::byte> local_memory_;
  Counters counters_;
  SharedFunctions shared_;
  uint64_t longest_thread_cycles_ = 0;
};

}  // namespace heddle::gen::sim
