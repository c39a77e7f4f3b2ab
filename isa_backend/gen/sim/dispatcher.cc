#include "isa_backend/gen/sim/dispatcher.h"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <mutex>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/sim/kernel.h"
#include "isa_backend/gen/sim/work_group.h"

namespace heddle::gen::sim {
namespace {

// A step takes about a kilobyte. Beyond this many, kernels are decoded afresh.
constexpr size_t kMaxCachedSteps = 1 << 18;

// r0.5 has ten bits for a thread's slot.
constexpr uint32_t kMaxSlots = 1 << 10;

uint64_t GroupsAlong(const hw::GpgpuWalker& walker, int axis) {
  return walker.end_group[axis] - std::min(walker.first_group[axis], walker.end_group[axis]);
}

uint64_t GroupCount(const hw::GpgpuWalker& walker) {
  return GroupsAlong(walker, 0) * GroupsAlong(walker, 1) * GroupsAlong(walker, 2);
}

GroupRunner::GroupId GroupAt(const hw::GpgpuWalker& walker, uint64_t number) {
  GroupRunner::GroupId group;
  for (int axis = 0; axis < 3; ++axis) {
    group[axis] = walker.first_group[axis] + number % GroupsAlong(walker, axis);
    number /= GroupsAlong(walker, axis);
  }
  return group;
}

uint32_t PayloadDwords(const hw::InterfaceDescriptor& descriptor) {
  return (descriptor.cross_thread_registers + descriptor.threads * descriptor.per_thread_registers) * kRegisterDwords;
}

absl::Status CheckLaunch(const Launch& launch) {
  const hw::GpgpuWalker& walker = launch.walker;
  const hw::InterfaceDescriptor& descriptor = launch.descriptor;
  const hw::Generation& generation = *launch.product.generation;
  const auto require = [](bool holds, const char* otherwise) {
    return holds ? absl::OkStatus() : absl::InvalidArgumentError(otherwise);
  };
  RETURN_IF_ERROR(
      require(!walker.predicated && !walker.indirect_parameters, "predicated and indirect walkers are not modelled"));
  RETURN_IF_ERROR(require(walker.width <= hw::GpgpuWalker::Width::kSimd32, "the SIMD width is reserved"));
  RETURN_IF_ERROR(require(walker.threads[0] * walker.threads[1] * walker.threads[2] == descriptor.threads,
                          "the walker and the interface descriptor differ in the number of threads"));
  RETURN_IF_ERROR(
      require(descriptor.threads <= std::min({generation.max_threads_per_group, launch.front_end.max_threads,
                                              launch.product.ThreadsPerSubslice()}),
              "a work-group has more threads than can run at once"));
  RETURN_IF_ERROR(require(descriptor.local_memory_bytes <= generation.local_memory_bytes,
                          "a work-group has more local memory than the hardware"));
  RETURN_IF_ERROR(require(launch.front_end.scratch_bytes <= hw::MediaVfeState::MaxScratchBytes(generation),
                          "a thread has more scratch than the hardware allows"));
  RETURN_IF_ERROR(
      require(1U + descriptor.cross_thread_registers + descriptor.per_thread_registers <= hw::kRegisterCount,
              "a thread's payload does not fit its registers"));
  RETURN_IF_ERROR(require(descriptor.per_thread_offset == 0, "an offset into the payload is not modelled"));
  if (launch.UsesCurbe()) {
    return require(PayloadDwords(descriptor) * sizeof(uint32_t) <=
                       std::min<uint32_t>(launch.curbe.bytes, launch.front_end.curbe_registers * kRegisterBytes),
                   "the CURBE, or the room for it, is shorter than the threads' payloads");
  }
  return require(PayloadDwords(descriptor) * sizeof(uint32_t) <= walker.payload_bytes,
                 "the walker's indirect data is shorter than the threads' payloads");
}

}  // namespace

struct Dispatcher::Outcome {
  Counters counters;
  uint64_t longest_thread_cycles = 0;
  std::string first_out_of_bounds;
};

Dispatcher::Dispatcher(const Options& options, task::Pool& pool)
    : options_(options), pool_(pool), storage_(options.trace ? 1 : pool.threads()) {}

Dispatcher::~Dispatcher() = default;

absl::StatusOr<const Kernel*> Dispatcher::KernelOf(const Launch& launch) {
  const uint64_t address = launch.KernelAddress(), offset = launch.descriptor.kernel_offset;
  RETURN_IF_ERROR(launch.HeapDwords("the kernel", launch.heaps.instruction, offset, 1).status());
  const Placement& object = *launch.memory.Find(address, 1);
  const std::span<const std::byte> code(object.At(address), object.host + object.bytes);
  if (const auto known = kernels_.find(code.data()); known != kernels_.end() && known->second->Matches(code, offset)) {
    return known->second.get();
  }
  if (cached_steps_ > kMaxCachedSteps) {
    kernels_.clear();
    cached_steps_ = 0;
  }
  const auto& kernel = kernels_[code.data()] = std::make_unique<Kernel>(*launch.product.generation, code, offset);
  cached_steps_ += kernel->steps().size();
  return kernel.get();
}

// Groups start in the hardware's order, so one may wait for those before it.
absl::StatusOr<Dispatcher::Outcome> Dispatcher::RunGroups(const Launch& launch, std::span<const uint32_t> payload) {
  ASSIGN_OR_RETURN(const Kernel* kernel, KernelOf(launch));
  const uint64_t groups = GroupCount(launch.walker);
  const uint32_t threads = launch.descriptor.threads;
  const uint32_t slots = std::min({launch.front_end.max_threads, launch.product.Threads(), kMaxSlots});
  std::atomic<uint64_t> next_group = 0;
  std::atomic<bool> failed = false;
  std::mutex mutex;
  absl::Status status;
  Outcome outcome;
  pool_.ParallelFor(std::min<uint64_t>({groups, storage_.size(), slots / threads}), 1, [&](uint64_t seat, uint64_t) {
    GroupRunner runner(launch, *kernel, payload, seat * threads, storage_[seat], options_);
    absl::Status result;
    for (uint64_t number = 0; result.ok() && !failed && (number = next_group++) < groups;) {
      result = runner.Run(GroupAt(launch.walker, number), failed);
    }
    if (!result.ok()) failed = true;
    const std::lock_guard lock(mutex);
    status.Update(result);
    outcome.counters += runner.counters();
    outcome.longest_thread_cycles = std::max(outcome.longest_thread_cycles, runner.longest_thread_cycles());
    if (outcome.first_out_of_bounds.empty()) outcome.first_out_of_bounds = runner.first_out_of_bounds();
  });
  RETURN_IF_ERROR(status);
  return outcome;
}

absl::Status Dispatcher::AppendStatistics(const Launch& launch, const Outcome& outcome) const {
  const Counters& counters = outcome.counters;
  const uint64_t groups = GroupCount(launch.walker);
  // The EUs share the work evenly, unless one thread takes longer than that.
  const uint64_t cycles = std::max(counters.issue_cycles / launch.product.Eus(), outcome.longest_thread_cycles);
  std::ofstream file(options_.stats_path, std::ios::app);
  file << absl::StrFormat(
      R"({"device": "%s", "kernel": "%#x", "simd": %d, "groups": %d, "threads": %d, "instructions": %d, "sends": %d, )"
      R"("bytes_read": %d, "bytes_written": %d, "local_bytes": %d, "scratch_bytes": %d, "out_of_bounds": %d, )"
      R"("cycles": %d})"
      "\n",
      launch.product.name, launch.KernelAddress(), launch.walker.Channels(), groups, groups * launch.descriptor.threads,
      counters.instructions, counters.sends, counters.bytes_read, counters.bytes_written, counters.local_bytes,
      counters.scratch_bytes, counters.out_of_bounds, cycles);
  return file.flush() ? absl::OkStatus() : absl::UnavailableError("cannot write to " + options_.stats_path);
}

absl::Status Dispatcher::Run(const Launch& launch) {
  RETURN_IF_ERROR(CheckLaunch(launch));
  std::span<const uint32_t> payload;
  if (const uint32_t dwords = PayloadDwords(launch.descriptor); dwords > 0) {
    ASSIGN_OR_RETURN(
        payload, launch.UsesCurbe()
                     ? launch.HeapDwords("the CURBE", launch.heaps.dynamic, launch.curbe.offset, dwords)
                     : launch.HeapDwords("the payload", launch.heaps.indirect, launch.walker.payload_offset, dwords));
  }
  Outcome outcome;
  if (options_.execute) {
    ASSIGN_OR_RETURN(outcome, RunGroups(launch, payload));
  }
  if (options_.report_bounds && outcome.counters.out_of_bounds > 0) {
    options_.log(absl::StrFormat("kernel at %#x: %d accesses out of bounds, one at %s", launch.KernelAddress(),
                                 outcome.counters.out_of_bounds, outcome.first_out_of_bounds));
  }
  return options_.stats_path.empty() ? absl::OkStatus() : AppendStatistics(launch, outcome);
}

}  // namespace heddle::gen::sim
