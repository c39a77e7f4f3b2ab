// Transfers that are too large to run in a test. The suite in testing/device runs both forms at small sizes.

#include "ocl_api/devices/transfer/planner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>

namespace heddle::transfer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr uint64_t kGibibyte = uint64_t{1} << 30;
constexpr uint64_t kFrom = 64 * kGibibyte, kTo = 128 * kGibibyte;

// Only loads kernels.
class IdleDevice final : public hal::Device {
 public:
  const hal::DeviceInfo& info() const override { return info_; }
  absl::StatusOr<std::unique_ptr<hal::Memory>> Allocate(uint64_t) override { return nullptr; }
  std::unique_ptr<hal::Memory> Import(std::span<std::byte>) override { return nullptr; }
  absl::StatusOr<std::shared_ptr<hal::Stream>> CreateStream() override { return nullptr; }
  absl::StatusOr<std::unique_ptr<hal::Kernel>> Load(const KernelAbi&, const KernelCode&) override {
    return std::make_unique<hal::Kernel>();
  }

 private:
  hal::DeviceInfo info_;
};

class PlannerTest : public testing::Test {
 protected:
  // Every parameter gets 64 bits.
  static constexpr uint32_t kParameters = 9;

  std::pair<KernelAbi, KernelCode> Compile(const CompileRequest& request) {
    compiled = request;
    KernelAbi abi = {.argument_block_bytes = sizeof(LaunchHeader)};
    for (; abi.arguments.size() < kParameters; abi.argument_block_bytes += sizeof(uint64_t))
      abi.arguments.push_back({.offset = abi.argument_block_bytes, .size = sizeof(uint64_t)});
    return {abi, {}};
  }

  static std::vector<uint64_t> Arguments(const Plan& plan, size_t count) {
    std::vector<uint64_t> values(count);
    std::memcpy(values.data(), &plan.launch().argument_block[sizeof(LaunchHeader)], count * sizeof(uint64_t));
    return values;
  }

  // Whether the form that a copy gets may count in 32 bits.
  bool IsStateful(const hal::Copy& copy) {
    EXPECT_TRUE(planner.Copy(copy).ok());
    EXPECT_EQ(compiled.assumptions.small_grid, compiled.assumptions.small_buffers);
    return compiled.assumptions.small_buffers;
  }

  CompileRequest compiled;
  IdleDevice device;
  Planner planner{device, [this](const TargetInfo&, const CompileRequest& request) { return Compile(request); }};
};

TEST_F(PlannerTest, CopiesOverFourGibibytesInOneLaunch) {
  const Plan plan = *planner.Copy({{kFrom + 3}, {kTo + 128 + 15}, {5 * kGibibyte + 2, 1, 1}});
  EXPECT_THAT(compiled.options, HasSubstr("-DSTATELESS=1"));
  EXPECT_THAT(Arguments(plan, 5), ElementsAre(kFrom, 3, kTo + 128, 15, 5 * kGibibyte + 2));
  EXPECT_THAT(plan.launch().header.global_size, ElementsAre(5 * kGibibyte / 16 + 2, 1, 1));
}

TEST_F(PlannerTest, FillsWithMoreWorkItemsThanADwordCounts) {
  const Plan plan = *planner.Fill({{kTo + 4}, {65 * kGibibyte, 1, 1}, 4});
  EXPECT_THAT(compiled.options, HasSubstr("-DSTATELESS=1"));
  EXPECT_THAT(Arguments(plan, 5), ElementsAre(kTo, 4, 0, 0, 65 * kGibibyte));
  EXPECT_THAT(plan.launch().header.global_size, ElementsAre(65 * kGibibyte / 16 + 1, 1, 1));
}

TEST_F(PlannerTest, TakesTheStatelessFormOnceEitherSideOutreachesASurface) {
  EXPECT_TRUE(IsStateful({{kFrom}, {kTo}, {kSmallBufferBytes - 1, 1, 1}}));
  EXPECT_FALSE(IsStateful({{kFrom}, {kTo + 1}, {kSmallBufferBytes - 1, 1, 1}}));
  EXPECT_TRUE(IsStateful({{.address = kFrom, .row_pitch = kGibibyte}, {.address = kTo, .row_pitch = 8}, {8, 2, 1}}));
  EXPECT_FALSE(IsStateful({{.address = kFrom, .row_pitch = kGibibyte}, {.address = kTo, .row_pitch = 8}, {8, 3, 1}}));
}

}  // namespace
}  // namespace heddle::transfer
