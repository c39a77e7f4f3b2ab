#include "ocl_api/core/variant.h"

#include <algorithm>
#include <span>

namespace heddle::ocl {
namespace {

// Slower by more than this share is not noise.
constexpr uint64_t kToleranceDivisor = 10;

// Time per work-item, in fixed point: floating point would disturb the host's exception flags.
uint64_t CostOf(const Variant::Timing& timing) { return (timing.nanoseconds << 20) / timing.work_items; }

}  // namespace

void Variant::Settle(State state, std::unique_ptr<hal::Kernel> code) {
  const std::lock_guard lock(mutex_);
  code_ = std::move(code);
  state_ = state;
}

bool Variant::Earn(const Timing& timing, uint64_t price_nanoseconds) {
  const std::lock_guard lock(mutex_);
  if (state() != State::kEarning) return false;
  earlier_costs_[earlier_launches_++ % kSamples] = CostOf(timing);
  earned_nanoseconds_ += timing.nanoseconds * timing.launches;
  if (earned_nanoseconds_ < price_nanoseconds) return false;
  state_ = State::kDue;
  return true;
}

bool Variant::Judge(const Timing& timing) {
  const std::lock_guard lock(mutex_);
  if (state() != State::kOnTrial) return false;
  best_cost_ = std::min(best_cost_, CostOf(timing));
  if (++trial_launches_ < kSamples) return false;

  const std::span<uint64_t> earlier = std::span(earlier_costs_).first(std::min(earlier_launches_, kSamples));
  std::ranges::sort(earlier);
  const uint64_t median = earlier[(earlier.size() - 1) / 2];
  state_ = best_cost_ > median + median / kToleranceDivisor ? State::kDropped : State::kKept;
  return true;
}

}  // namespace heddle::ocl
