#include "ocl_api/core/variant.h"

#include <algorithm>
#include <span>

namespace heddle::ocl {
namespace {

// Slower by more than this share is not noise.
constexpr uint64_t kToleranceDivisor = 10;
// A tuning leaves the trial after this many launches if it is slower than the leader by more than this share.
constexpr size_t kFewSamples = 2;
constexpr uint64_t kHopelessDivisor = 4;
// A lag this long is no accident of timing either, so one launch shows it.
constexpr uint64_t kClearLagNanoseconds = 300'000;

// Time per work-item, in fixed point: floating point would disturb the host's exception flags.
uint64_t CostOf(const Variant::Timing& timing) { return (timing.nanoseconds << 20) / timing.work_items; }

}  // namespace

void Variant::Settle(State state, Codes tunings) {
  const std::lock_guard lock(mutex_);
  for (std::unique_ptr<hal::Kernel>& code : tunings) tunings_.push_back({std::move(code)});
  if (!tunings_.empty()) leading_code_ = Leader().code.get();
  state_ = state;
}

const Variant::Tuning& Variant::Leader() const { return *std::ranges::min_element(tunings_, {}, &Tuning::best_cost); }

size_t Variant::SamplesWanted(const Tuning& tuning) const {
  const Tuning& leader = Leader();
  const uint64_t lag = tuning.best_cost - leader.best_cost;
  if (lag > leader.best_cost / kToleranceDivisor &&
      tuning.best_nanoseconds > leader.best_nanoseconds + kClearLagNanoseconds)
    return 1;
  return lag > leader.best_cost / kHopelessDivisor ? kFewSamples : kSamples;
}

hal::Kernel* Variant::NextCode() {
  if (state() != State::kOnTrial) return leading_code_;
  const std::lock_guard lock(mutex_);
  Tuning* next = nullptr;
  for (Tuning& tuning : tunings_) {
    if (tuning.started < SamplesWanted(tuning) && (!next || tuning.started < next->started)) next = &tuning;
  }
  if (!next) return leading_code_;
  ++next->started;
  return next->code.get();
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

bool Variant::Judge(const hal::Kernel* code, const Timing& timing) {
  const std::lock_guard lock(mutex_);
  if (state() != State::kOnTrial) return false;
  Tuning& timed = *std::ranges::find(tunings_, code, [](const Tuning& tuning) { return tuning.code.get(); });
  timed.best_cost = std::min(timed.best_cost, CostOf(timing));
  timed.best_nanoseconds = std::min(timed.best_nanoseconds, timing.nanoseconds);
  ++timed.finished;
  leading_code_ = Leader().code.get();
  if (std::ranges::any_of(tunings_, [&](const Tuning& one) { return one.finished < SamplesWanted(one); })) return false;

  const std::span<uint64_t> earlier = std::span(earlier_costs_).first(std::min(earlier_launches_, kSamples));
  std::ranges::sort(earlier);
  const uint64_t median = earlier[(earlier.size() - 1) / 2];
  state_ = Leader().best_cost > median + median / kToleranceDivisor ? State::kDropped : State::kKept;
  return true;
}

}  // namespace heddle::ocl
