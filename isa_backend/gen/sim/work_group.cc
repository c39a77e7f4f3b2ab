#include "isa_backend/gen/sim/work_group.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/sim/execution_unit.h"
#include "platform/os/float_environment.h"

namespace heddle::gen::sim {
namespace {

// Threads of a group take turns, so that one which spins on a lock lets its holder go on.
constexpr uint32_t kInstructionsPerTurn = 4096;

// Registers and local memory start out with this, so that reading what was never written goes wrong the same way
// each time.
constexpr int kGarbage = 0xcd;

template <typename T>
std::span<T> FirstOf(std::vector<T>& storage, size_t count) {
  if (storage.size() < count) storage.resize(count);
  return std::span(storage).first(count);
}

}  // namespace

GroupRunner::GroupRunner(const Launch& launch, const Kernel& kernel, std::span<const uint32_t> payload,
                         uint32_t first_slot, GroupStorage& storage, const Options& options)
    : launch_(launch),
      kernel_(kernel),
      payload_(payload),
      first_slot_(first_slot),
      options_(options),
      local_memory_(FirstOf(storage.local_memory, launch.descriptor.local_memory_bytes)),
      shared_{.launch = launch,
              .counters = counters_,
              .surfaces = Surfaces(launch, local_memory_, counters_),
              .threads = FirstOf(storage.threads, launch.descriptor.threads)} {}

uint32_t GroupRunner::DispatchMask(uint32_t index) const {
  const hw::GpgpuWalker& walker = launch_.walker;
  uint32_t mask = FirstChannels(walker.Channels());
  if (index % walker.threads[0] == walker.threads[0] - 1) mask &= walker.right_mask;
  if (index / walker.threads[0] % walker.threads[1] == walker.threads[1] - 1) mask &= walker.bottom_mask;
  return mask;
}

void GroupRunner::Start(const GroupId& group, uint32_t index) {
  const hw::InterfaceDescriptor& descriptor = launch_.descriptor;
  const hw::MediaVfeState& front_end = launch_.front_end;
  Thread& thread = shared_.threads[index];
  Registers& registers = thread.registers;
  std::memset(registers.At(0), kGarbage, kControlAt);
  std::memset(registers.At(kControlAt), 0, kRegisterFileBytes - kControlAt);

  const uint32_t slot = first_slot_ + index;
  const uint32_t scratch = front_end.scratch_offset + slot * front_end.scratch_bytes;
  const uint32_t scratch_code = hw::MediaVfeState::ScratchField(launch_.generation()).Stored(front_end.scratch_bytes);
  uint32_t* const r0 = registers.At<uint32_t>(0);
  const uint32_t header[kRegisterDwords] = {
      descriptor.local_memory_bytes != 0 ? kLocalMemoryIndex << 24 : 0,
      group[0],
      descriptor.barrier ? kBarrierId : 0,
      descriptor.sampler_offset | scratch_code,
      descriptor.binding_table_offset,
      scratch | slot,
      group[1],
      group[2],
  };
  const size_t common = descriptor.cross_thread_registers * kRegisterDwords;
  const size_t own = descriptor.per_thread_registers * kRegisterDwords;
  uint32_t* const rest = std::ranges::copy(header, r0).out;
  std::ranges::copy(payload_.subspan(common + index * own, own), launch_.UsesCurbe() ? rest + common : rest);
  std::ranges::copy(payload_.first(common), launch_.UsesCurbe() ? rest : rest + own);

  thread.active = DispatchMask(index);
  registers.Get<uint32_t>(kControlAt) = static_cast<uint32_t>(descriptor.rounding) << kRoundingShift |
                                        (descriptor.alternate_float_mode ? kAlternateFloatMode : 0) |
                                        (descriptor.single_program_flow ? kSingleProgramFlow : 0);
  registers.Get<std::array<uint32_t, 4>>(kStateAt) = {0, 0, thread.active, thread.active};

  thread.state = Thread::State::kRunning;
  thread.current = thread.next = thread.in_call = thread.barriers_passed = 0;
  thread.instructions = thread.cycles = 0;
  thread.signalled_barrier = false;
  thread.parked.Clear();
  thread.scoreboard.Reset(!kernel_.has_safe_pipeline());
  thread.kernel = &kernel_;
  thread.shared = &shared_;
}

std::string GroupRunner::Locate(const GroupId& group, uint32_t index) const {
  return absl::StrFormat("kernel at %#x, group (%d, %d, %d), thread %d, %s", launch_.KernelAddress(), group[0],
                         group[1], group[2], index, kernel_.Describe(shared_.threads[index].current));
}

void GroupRunner::Resume(const GroupId& group, uint32_t index) {
  Thread& thread = shared_.threads[index];
  if (!options_.trace) return RunThread(thread, kInstructionsPerTurn);
  RunThread(thread, kInstructionsPerTurn, [&](uint32_t channels) {
    const os::DefaultVectorEnvironment environment;
    options_.log(absl::StrFormat("%s  // channels %#x", Locate(group, index), channels));
  });
}

absl::Status GroupRunner::Run(const GroupId& group, const std::atomic<bool>& cancelled) {
  using enum Thread::State;
  const os::DefaultVectorEnvironment environment;
  const std::span<Thread> threads = shared_.threads;
  const auto failure = [&](uint32_t index, std::string_view reason) {
    return absl::AbortedError(absl::StrFormat("%s: %s", Locate(group, index), reason));
  };
  std::ranges::fill(local_memory_, std::byte{kGarbage});
  shared_.threads_at_barrier = 0;
  for (uint32_t index = 0; index < threads.size(); ++index) Start(group, index);

  uint64_t instructions = 0;
  for (bool any_ran = true; std::exchange(any_ran, false);) {
    for (uint32_t index = 0; index < threads.size(); ++index) {
      if (threads[index].state != kRunning) continue;
      if (cancelled.load(std::memory_order_relaxed)) return absl::OkStatus();
      any_ran = true;
      const uint64_t before = threads[index].instructions;
      Resume(group, index);
      instructions += threads[index].instructions - before;
      if (instructions >= options_.HangAfter()) {
        threads[index].Fail(absl::StrFormat("the work-group has not ended after %d million instructions",
                                            options_.hang_after_millions));
      }
      if (threads[index].state == kFailed) return failure(index, threads[index].failure);
    }
  }
  if (const auto stuck = std::ranges::find(threads, kAtBarrier, &Thread::state); stuck != threads.end()) {
    return failure(stuck - threads.begin(),
                   absl::StrFormat("the barrier cannot complete: %d of %d threads signalled it",
                                   shared_.threads_at_barrier, threads.size()));
  }
  counters_.instructions += instructions;
  for (const Thread& thread : threads) {
    counters_.issue_cycles += thread.cycles;
    longest_thread_cycles_ = std::max(longest_thread_cycles_, thread.cycles);
  }
  return absl::OkStatus();
}

}  // namespace heddle::gen::sim
