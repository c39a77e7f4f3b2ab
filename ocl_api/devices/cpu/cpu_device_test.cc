#include "ocl_api/devices/cpu/cpu_device.h"

#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"

namespace heddle::cpu {
namespace {

struct Observed : hal::Operation {
  virtual ~Observed() = default;
  void OnStart() override {}
  void OnFinish(const absl::Status& result, hal::Interval) override {
    status = result;
    thread = std::this_thread::get_id();
    done.Notify();
  }

  absl::Status status;
  std::thread::id thread;
  task::Notification done;
};

class CpuDeviceTest : public testing::Test {
 protected:
  // Runs 100 groups of 4, and returns the operation without having lent this thread to the stream.
  std::unique_ptr<Observed> Launch(hal::Kernel& kernel) {
    const struct {
      LaunchHeader header = {.global_size = {400, 1, 1}, .num_groups = {100, 1, 1}, .local_size = {4, 1, 1}};
      int* counts;
    } block = {.counts = counts.data()};
    auto operation = std::make_unique<Observed>();
    operation->work = hal::Launch{&kernel, block.header, std::as_bytes(std::span(&block, 1))};
    stream->Submit(*operation);
    operation->done.Wait();
    return operation;
  }

  std::unique_ptr<hal::Device> device = CreateDevice({}, 3);
  std::shared_ptr<hal::Stream> stream = *device->CreateStream();
  KernelCode code = {.image = *os::ReadFile("ocl_api/devices/cpu/test_kernel.o"), .private_bytes = 100};
  std::vector<int> counts = std::vector<int>(101);
};

TEST_F(CpuDeviceTest, LinksAnObjectAndRunsEachUnitOnce) {
  const auto kernel = device->Load({}, code);
  ASSERT_TRUE(kernel.ok()) << kernel.status();
  EXPECT_TRUE(Launch(**kernel)->status.ok());
  for (int unit = 0; unit < 100; ++unit) EXPECT_EQ(counts[unit], 10 + unit % 3 * 10);
  EXPECT_EQ(counts[100], 0);
}

TEST_F(CpuDeviceTest, TilesReplaceGroupsAndRoundUp) {
  code.tile = {64, 2, 1};
  Launch(**device->Load({}, code));
  EXPECT_EQ(counts[6], 10);
  EXPECT_EQ(counts[7], 0);
}

TEST_F(CpuDeviceTest, AKernelOfUnknownCostNeverRunsOnTheSubmitter) {
  EXPECT_NE(Launch(**device->Load({}, code))->thread, std::this_thread::get_id());
}

TEST_F(CpuDeviceTest, ASmallCopyRunsOnTheSubmitter) {
  Observed operation;
  counts[0] = 5;
  operation.work = hal::Copy{hal::Location::Host(&counts[0]), hal::Location::Host(&counts[1]), {sizeof(int), 1, 1}};
  stream->Submit(operation);
  EXPECT_EQ(operation.thread, std::this_thread::get_id());
  EXPECT_EQ(counts[1], 5);
}

TEST_F(CpuDeviceTest, TooMuchPrivateMemoryIsAnError) {
  code.private_bytes_per_item = uint64_t{1} << 50;
  EXPECT_TRUE(absl::IsResourceExhausted(Launch(**device->Load({}, code))->status));
}

TEST_F(CpuDeviceTest, RefusesObjectsThatItCannotLink) {
  EXPECT_FALSE(device->Load({}, {.image = "not an object"}).ok());
  code.image.replace(code.image.find("memset"), 6, "system");
  EXPECT_THAT(device->Load({}, code).status().ToString(), testing::HasSubstr("needs the symbol system"));
}

}  // namespace
}  // namespace heddle::cpu
