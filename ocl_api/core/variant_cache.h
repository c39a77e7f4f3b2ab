#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/abi/kernel_code.h"
#include "ocl_api/core/variant.h"
#include "ocl_api/hal/device.h"

namespace heddle::ocl {

// The code of one kernel on one device. It picks the most specific variant that is valid for a launch, and generates
// better ones as their launches earn them, so generating never takes much more than twice the time spent running.
//
// A launch has two contenders: the typical variant (see assumptions.h), and the exact one, which adds the global size
// and the integer arguments that have not changed between launches of that shape.
class VariantCache {
 public:
  enum class Policy : uint8_t { kAdaptive, kAlwaysGeneral, kAlwaysExact };

  using Generator = std::function<absl::StatusOr<std::unique_ptr<hal::Kernel>>(const LaunchAssumptions&)>;
  using IntegerArgument = std::pair<uint32_t, uint64_t>;

  // How launches of one shape run for the time being.
  struct Plan {
    std::shared_ptr<Variant> running;
    std::vector<std::shared_ptr<Variant>> contenders;
    std::atomic<uint32_t> timing_period = 1;  // In launches.
  };

  struct Selection {
    std::shared_ptr<Plan> plan;  // Keeps the code alive.
    hal::Kernel* code = nullptr;
    uint32_t timing_weight = 0;  // If not zero, Record wants to hear how long this launch took.
    absl::Status setback;        // Why a better variant, which this launch did without, could not be generated.
  };

  // An exact variant is generated in `tunings` ways, on as many threads.
  explicit VariantCache(Generator generate, Policy policy = Policy::kAdaptive, uint32_t tunings = 1)
      : generate_(std::move(generate)), policy_(policy), tunings_(tunings) {}

  // From now on the generator is free of cost when it is asked to assume nothing. Other variants take about this long.
  void OfferGeneralCode(uint64_t generation_nanoseconds);

  // `facts` comes from ShapeOf, and `integers` lists every integer argument.
  absl::StatusOr<Selection> Select(const LaunchAssumptions& facts, std::span<const IntegerArgument> integers);

  // Never waits for code generation.
  void Record(const Selection& selection, uint64_t nanoseconds, uint64_t work_items);

 private:
  struct Shape {
    LaunchAssumptions facts;
    std::shared_ptr<Variant> typical;
    std::shared_ptr<Variant> exact;
    std::shared_ptr<Plan> plan;
    uint32_t plan_epoch = 0;
    uint32_t launches = 0;
  };

  Shape& Recall(const LaunchAssumptions& facts, std::span<const IntegerArgument> integers);
  std::shared_ptr<Variant> FindTypical(const LaunchAssumptions& facts) const;
  absl::StatusOr<std::shared_ptr<Plan>> MakePlan(Shape& shape);
  absl::StatusOr<std::shared_ptr<Variant>> Choose(Shape& shape);
  uint32_t TuningsOf(const Variant& variant) const { return variant.assumptions().global_size ? tunings_ : 1; }
  bool Promote(const std::shared_ptr<Variant>& variant);
  absl::StatusOr<Variant::Codes> GenerateTunings(const LaunchAssumptions& assumptions, uint32_t count) const;
  absl::Status Generate(const std::shared_ptr<Variant>& variant, Variant::State state);

  const Generator generate_;
  const Policy policy_;
  const uint32_t tunings_;

  std::atomic<uint32_t> epoch_ = 0;                   // Counts changes of state, which make plans stale.
  std::atomic<uint64_t> generation_nanoseconds_ = 0;  // The longest so far.

  std::mutex mutex_;
  std::list<Shape> shapes_;                       // Most recent first.
  std::vector<std::shared_ptr<Variant>> shared_;  // Generated, and valid for more than one shape.
  bool has_general_code_ = false;
  uint32_t promotions_ = 0;
  absl::Status setback_;
};

}  // namespace heddle::ocl
