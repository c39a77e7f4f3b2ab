#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "isa_backend/abi/kernel_code.h"
#include "ocl_api/hal/device.h"

namespace heddle::ocl {

// One set of assumptions about a kernel's launches, and the case for having code that makes them.
//
//   kEarning -> kDue -> kOnTrial -> kKept or kDropped
//
// It earns the time of launches that it could have served. Once that would pay for generating it, it is due. Its first
// launches are a trial against the code that served them before. If it has several tunings, they take turns in the
// trial and the fastest stays.
class Variant {
 public:
  enum class State : uint8_t { kEarning, kDue, kOnTrial, kKept, kDropped };

  struct Timing {
    uint64_t nanoseconds = 0;
    uint64_t work_items = 1;
    uint32_t launches = 1;  // That this one stands for.
  };

  using Codes = std::vector<std::unique_ptr<hal::Kernel>>;

  explicit Variant(LaunchAssumptions assumptions) : assumptions_(std::move(assumptions)) {}

  const LaunchAssumptions& assumptions() const { return assumptions_; }
  State state() const { return state_.load(std::memory_order_relaxed); }
  bool IsUsable() const { return state() == State::kOnTrial || state() == State::kKept; }
  // What the next launch should run.
  hal::Kernel* NextCode();

  // `state` is kOnTrial, kKept, or kDropped with no code.
  void Settle(State state, Codes tunings);

  // Each returns whether the state changed.
  bool Earn(const Timing& timing, uint64_t price_nanoseconds);
  bool Judge(const hal::Kernel* code, const Timing& timing);

 private:
  // Enough for the best of the new to be near its true speed, and the median of the old to ignore an outlier.
  static constexpr size_t kSamples = 5;

  struct Tuning {
    std::unique_ptr<hal::Kernel> code;
    uint64_t best_cost = UINT64_MAX;
    uint64_t best_nanoseconds = UINT64_MAX;
    size_t started = 0;
    size_t finished = 0;
  };

  const Tuning& Leader() const;
  size_t SamplesWanted(const Tuning& tuning) const;

  const LaunchAssumptions assumptions_;
  std::atomic<hal::Kernel*> leading_code_ = nullptr;
  std::atomic<State> state_ = State::kEarning;

  std::mutex mutex_;
  uint64_t earned_nanoseconds_ = 0;
  std::array<uint64_t, kSamples> earlier_costs_{};  // The latest, in a ring.
  size_t earlier_launches_ = 0;
  std::vector<Tuning> tunings_;  // The losers too, since launches may still be running them.
};

}  // namespace heddle::ocl
