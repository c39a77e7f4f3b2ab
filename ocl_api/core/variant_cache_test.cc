#include "ocl_api/core/variant_cache.h"

#include <random>

#include "gtest/gtest.h"
#include "ocl_api/core/assumptions.h"

namespace heddle::ocl {
namespace {

using Integers = std::vector<VariantCache::IntegerArgument>;

constexpr uint64_t kLong = 10'000'000'000;  // Earns any variant at once.
constexpr uint32_t kAbsentTuning = 1;

struct FakeCode : hal::Kernel {
  explicit FakeCode(LaunchAssumptions made) : assumed(std::move(made)) {}
  LaunchAssumptions assumed;
};

class VariantCacheTest : public testing::Test {
 protected:
  VariantCache::Generator Generator() {
    return [this](const LaunchAssumptions& assumed) -> absl::StatusOr<std::unique_ptr<hal::Kernel>> {
      if (is_broken) return absl::InternalError("broken");
      if (assumed.tuning == kAbsentTuning) return absl::NotFoundError("");
      ++generated;
      return std::make_unique<FakeCode>(assumed);
    };
  }

  static LaunchAssumptions Shape(uint64_t size, uint32_t local_size = 1) {
    return ShapeOf({}, {.global_size = {size, 1, 1}, .local_size = {local_size, 1, 1}}, {});
  }

  // Returns what the code that ran assumed, having checked that it was true.
  LaunchAssumptions Launch(LaunchAssumptions facts, uint64_t nanoseconds, const Integers& integers = {}) {
    const VariantCache::Selection selection = cache->Select(facts, integers).value();
    setback = selection.setback;
    if (selection.timing_weight > 0) cache->Record(selection, nanoseconds, (*facts.global_size)[0]);
    const LaunchAssumptions& assumed = static_cast<FakeCode*>(selection.code)->assumed;
    facts.integer_arguments = integers;
    EXPECT_TRUE(Holds(assumed, facts));
    return assumed;
  }

  bool is_broken = false;
  std::atomic<int> generated = 0;
  absl::Status setback;
  std::optional<VariantCache> cache{std::in_place, Generator()};
};

TEST_F(VariantCacheTest, StartsTypicalAndTurnsExactWhenThatIsEarned) {
  for (int i = 0; i < 20; ++i) EXPECT_EQ(Launch(Shape(64), 100'000, {{2, 7}}), TypicalOf(Shape(64)));
  EXPECT_EQ(generated, 1);
  for (int i = 0; i < 5000; ++i) Launch(Shape(64), 100'000, {{2, 7}});
  EXPECT_EQ(Launch(Shape(64), 100'000, {{2, 7}}).integer_arguments, (Integers{{2, 7}}));
  EXPECT_EQ(generated, 2);
  EXPECT_EQ(cache->Select(Shape(64), Integers{{2, 7}})->timing_weight, 0);
}

TEST_F(VariantCacheTest, GeneralCodeThatWasSlowToMakeServesUntilBetterIsEarned) {
  cache->OfferGeneralCode(kLong);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(Launch(Shape(64), kLong / 10), LaunchAssumptions{});
  Launch(Shape(64), kLong);
  EXPECT_TRUE(Launch(Shape(64), kLong).global_size);
}

TEST_F(VariantCacheTest, AssumesOnlyIntegersThatNeverChanged) {
  LaunchAssumptions last;
  for (uint64_t step = 0; step < 20; ++step) last = Launch(Shape(64), kLong, {{0, 5}, {1, step}});
  EXPECT_EQ(last.integer_arguments, (Integers{{0, 5}}));
  EXPECT_EQ(generated, 2);
}

TEST_F(VariantCacheTest, DropsAVariantThatIsSlower) {
  Launch(Shape(64), kLong);
  EXPECT_TRUE(Launch(Shape(64), 2 * kLong).global_size);
  for (int i = 0; i < 10; ++i) Launch(Shape(64), 2 * kLong);
  EXPECT_FALSE(Launch(Shape(64), kLong).global_size);
  EXPECT_EQ(generated, 2);
}

TEST_F(VariantCacheTest, TheFastestTuningStaysAndHopelessOnesLeaveEarly) {
  cache.emplace(Generator(), VariantCache::Policy::kAdaptive, 5);
  Launch(Shape(64), kLong);
  const uint64_t nanoseconds[] = {1100, 0, 1000, 5000, 900'000};
  std::array<int, 5> launches{};
  for (int i = 0; i < 100; ++i) {
    const VariantCache::Selection selection = cache->Select(Shape(64), {}).value();
    const uint32_t tuning = static_cast<FakeCode*>(selection.code)->assumed.tuning;
    if (selection.timing_weight > 0) cache->Record(selection, nanoseconds[tuning], 64);
    ++launches[tuning];
  }
  EXPECT_EQ(launches, (std::array{5, 0, 92, 2, 1}));
}

TEST_F(VariantCacheTest, GeneralCodeServesUntilBetterIsEarned) {
  cache->OfferGeneralCode(0);
  EXPECT_EQ(Launch(Shape(64), kLong), LaunchAssumptions{});
  EXPECT_EQ(Launch(Shape(128), 1), TypicalOf(Shape(128)));
}

TEST_F(VariantCacheTest, ASweepOfLocalSizesStopsGenerating) {
  for (uint32_t local_size = 1; local_size <= 200; ++local_size) Launch(Shape(local_size, local_size), 1000);
  EXPECT_EQ(generated, 5);
}

TEST_F(VariantCacheTest, AFailedImprovementIsReportedOnceAndTheOldCodeRuns) {
  Launch(Shape(64), kLong);
  is_broken = true;
  EXPECT_EQ(Launch(Shape(64), kLong), TypicalOf(Shape(64)));
  EXPECT_EQ(setback.message(), "broken");
  Launch(Shape(64), kLong);
  EXPECT_TRUE(setback.ok());
  EXPECT_EQ(cache->Select(Shape(64, 2), {}).status().message(), "broken");
}

TEST_F(VariantCacheTest, RandomLaunchesGetValidCodeFromBoundedEffort) {
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    LaunchAssumptions shape = Shape(4 + 4 * (random() % 12), 1 << random() % 3);
    shape.disjoint_buffers = random() % 4 != 0;
    Launch(shape, random() % 20'000'000, {{0, random() % 50 == 0}, {3, random() % 2}});
  }
  EXPECT_LE(generated, 40);
}

}  // namespace
}  // namespace heddle::ocl
