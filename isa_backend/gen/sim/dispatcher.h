#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "isa_backend/gen/sim/launch.h"
#include "isa_backend/gen/sim/options.h"
#include "platform/task/pool.h"

namespace heddle::gen::sim {

class Kernel;
struct GroupStorage;

// Spreads the work-groups of a launch over the host's cores.
class Dispatcher {
 public:
  Dispatcher(const Options& options, task::Pool& pool);
  ~Dispatcher();

  // Returns when all groups have ended, or one has failed.
  absl::Status Run(const Launch& launch);

 private:
  struct Outcome;

  absl::StatusOr<const Kernel*> KernelOf(const Launch& launch);
  absl::StatusOr<Outcome> RunGroups(const Launch& launch, std::span<const uint32_t> payload);
  absl::Status AppendStatistics(const Launch& launch, const Outcome& outcome) const;

  const Options& options_;
  task::Pool& pool_;
  absl::flat_hash_map<const std::byte*, std::unique_ptr<Kernel>> kernels_;  // By where the host has the code.
  size_t cached_steps_ = 0;
  std::vector<GroupStorage> storage_;
};

}  // namespace heddle::gen::sim
