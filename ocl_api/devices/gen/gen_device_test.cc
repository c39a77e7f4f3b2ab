// The driver on the simulator, with a kernel in assembly. Compiled kernels are for the suite in testing/device.

#include "ocl_api/devices/gen/gen_device.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cerrno>
#include <deque>
#include <mutex>
#include <optional>

#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/gen/isa/assembler.h"
#include "isa_backend/gen/sim/simulated_i915.h"
#include "platform/os/clock.h"
#include "platform/os/mapping.h"

namespace heddle::intel {
namespace {

using testing::ElementsAre;

// Behaves as the kernel does: a submission succeeds at once, runs later, and leaves a hang for the driver to notice.
// A context that has hung is banned.
class DeferringNode final : public drm::I915 {
 public:
  explicit DeferringNode(std::unique_ptr<drm::I915> node) : node_(std::move(node)) {}

  int Descriptor() const override { return node_->Descriptor(); }

  int Ioctl(uint32_t request, void* argument) override {
    const std::lock_guard lock(mutex_);
    if (request == DRM_IOCTL_I915_GEM_EXECBUFFER2) {
      const auto& submission = *static_cast<drm_i915_gem_execbuffer2*>(argument);
      if (submission.rsvd1 == banned_) return EIO;
      const auto* objects = reinterpret_cast<drm_i915_gem_exec_object2*>(submission.buffers_ptr);
      queue_.push_back({submission, {objects, objects + submission.buffer_count}});
      return 0;
    }
    const auto is_awaited = [&](const Queued& queued) {
      return queued.objects.back().handle == static_cast<drm_i915_gem_wait*>(argument)->bo_handle;
    };
    for (; request == DRM_IOCTL_I915_GEM_WAIT && std::ranges::any_of(queue_, is_awaited); queue_.pop_front()) {
      auto& [submission, objects] = queue_.front();
      submission.buffers_ptr = reinterpret_cast<uintptr_t>(objects.data());
      if (node_->Ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2, &submission) == EIO) banned_ = submission.rsvd1;
    }
    if (request == DRM_IOCTL_I915_GEM_CONTEXT_DESTROY) banned_.reset();
    return node_->Ioctl(request, argument);
  }

 private:
  struct Queued {
    drm_i915_gem_execbuffer2 submission;
    std::vector<drm_i915_gem_exec_object2> objects;
  };

  std::unique_ptr<drm::I915> node_;
  std::mutex mutex_;
  std::deque<Queued> queue_;
  std::optional<uint64_t> banned_;  // A context, which a submission names in `rsvd1`.
};

struct TestOperation final : hal::Operation {
  void OnStart() override {}
  void OnFinish(const absl::Status& outcome, hal::Interval interval) override {
    status = outcome;
    ran = interval;
    done.Notify();
  }

  absl::Status status;
  hal::Interval ran;
  task::Notification done;
};

// data[4 * y + x] += step + the constant at offset 0, by way of scratch.
constexpr char kAddStep[] = R"(
    shl (8) r10<1>:d r2<8;8,1>:uw 2:w
    add (8) r10<1>:d r10<8;8,1>:d r1<8;8,1>:uw
    shl (8) r10<1>:d r10<8;8,1>:d 2:w
    send (8) r11 r10 0xC 0x02106E00
    mov (8) r12<1>:d 0:w
    send (8) r12 r12 0xC 0x02106E01
    add (8) r11<1>:d r11<8;8,1>:d r12<8;8,1>:d
    add (8) r11<1>:d r11<8;8,1>:d r3.0<0;1,0>:d
    (W) sends (8) null r0 r11 0x4A 0x020F0030
    (W) send (8) r13 r0 0xA 0x021D0030
    sends (8) null r10 r13 0x4C 0x02026E00
    (W) mov (8) r127<1>:ud r0<8;8,1>:ud
    (W) send (8) null r127 0x27 0x02000010 {EOT})";

class GenDeviceTest : public testing::TestWithParam<bool> {
 protected:
  struct Arguments {
    LaunchHeader header = {.global_size = {4, 3, 1}, .local_size = {4, 3, 1}};
    uint64_t data = 0;
    int step = 1;
  };

  GenDeviceTest() {
    static task::Pool& pool = task::Pool::Create(1);
    std::unique_ptr<drm::I915> node = *gen::sim::OpenSimulatedI915(*hw::FindProduct("skl"), {}, pool);
    if (GetParam()) node = std::make_unique<DeferringNode>(std::move(node));
    // Streams may outlive the test on the pool's threads, and the device must outlive them.
    static auto& devices = *new std::vector<std::unique_ptr<hal::Device>>;
    device =
        devices.emplace_back(*CreateDevice(std::move(node), NodeKind::kHardware, [](auto) { return TargetInfo(); }, {}))
            .get();
    stream = *device->CreateStream();
    data = *device->Allocate(64);
    arguments.data = data->address();
  }

  absl::StatusOr<std::unique_ptr<hal::Kernel>> Load(const char* assembly, uint32_t buffer_argument = 0) {
    const std::vector<std::byte> code = *gen::Assemble(hw::kGen9, assembly);
    const GenKernel kernel = {.instructions = {reinterpret_cast<const char*>(code.data()), code.size()},
                              .local_id_dimensions = 2,
                              .pushed_dwords = {offsetof(Arguments, step) / 4},
                              .surfaces = {{.argument = buffer_argument}, {.kind = GenSurface::Kind::kConstants}},
                              .constants = {10, 0, 0, 0}};
    const KernelAbi abi = {.arguments = {{.kind = ArgumentKind::kGlobal, .offset = offsetof(Arguments, data)}},
                           .argument_block_bytes = sizeof(Arguments)};
    return device->Load(abi, {.image = WriteGenKernel(kernel), .simd_width = 8, .private_bytes = 1600});
  }

  TestOperation& Submit(const hal::Work& work) {
    TestOperation& operation = operations.emplace_back();
    operation.work = work;
    operation.wants_timing = true;
    stream->Submit(operation);
    return operation;
  }

  TestOperation& Launch(hal::Kernel& kernel) {
    return Submit(hal::Launch{&kernel, arguments.header, std::as_bytes(std::span(&arguments, 1))});
  }

  std::vector<int> Read() {
    std::vector<int> values(13);
    stream->Wait(Submit(hal::Copy{{data->address()}, hal::Location::Host(values.data()), {13 * 4, 1, 1}}).done);
    return values;
  }

  hal::Device* device;
  std::shared_ptr<hal::Stream> stream;
  std::unique_ptr<hal::Memory> data;
  Arguments arguments;
  std::deque<TestOperation> operations;
};

TEST_P(GenDeviceTest, KeepsOrderOverMoreLaunchesThanBatches) {
  const auto kernel = *Load(kAddStep);
  const uint64_t before = os::NowNanoseconds();
  Launch(*kernel);
  const uint64_t zero = 0;
  Submit(hal::Copy{hal::Location::Host(&zero), {data->address()}, {8, 1, 1}});
  for (int i = 0; i < 100; ++i) Launch(*kernel);
  EXPECT_THAT(Read(), ElementsAre(1100, 1100, 1111, 1111, 1111, 1111, 1111, 1111, 1111, 1111, 1111, 1111, 0));
  uint64_t last_end = before;
  for (const TestOperation& operation : operations) {
    EXPECT_EQ(operation.status, absl::OkStatus());
    EXPECT_LE(std::exchange(last_end, operation.ran.end), operation.ran.start);
  }
  EXPECT_GT(operations.front().ran.end, operations.front().ran.start);
}

TEST_P(GenDeviceTest, AHangFailsItsLaunchAndTheStreamGoesOn) {
  const auto good = *Load(kAddStep), bad = *Load("illegal");
  const TestOperation &first = Launch(*good), &hung = Launch(*bad);
  EXPECT_EQ(Read()[0], 11);
  EXPECT_EQ(first.status, absl::OkStatus());
  EXPECT_THAT(std::string(hung.status.message()), testing::HasSubstr("the GPU hung"));
  Launch(*good);
  EXPECT_EQ(Read()[0], 22);
}

TEST_P(GenDeviceTest, GoesOnAfterAHangThatARefusedLaunchFollows) {
  const auto good = *Load(kAddStep), bad = *Load("illegal");
  // Holds the stream back, so that both launches are in flight when the hang is noticed.
  task::Notification queued;
  Submit(hal::HostCall{[&] {
    queued.Wait();
    return absl::OkStatus();
  }});
  Launch(*bad);
  const uint64_t groups = std::exchange(arguments.header.num_groups[0], uint64_t{1} << 32);
  Launch(*good);
  arguments.header.num_groups[0] = groups;
  queued.Notify();
  EXPECT_EQ(Read()[0], 0);
  Launch(*good);
  EXPECT_EQ(Read()[0], 11);
}

TEST_P(GenDeviceTest, RefusesWhatTheGpuCannotRun) {
  EXPECT_TRUE(absl::IsInvalidArgument(Load(kAddStep, /*buffer_argument=*/1).status()));
  const auto kernel = *Load(kAddStep);
  arguments.header.num_groups[0] = uint64_t{1} << 32;
  const TestOperation& launch = Launch(*kernel);
  EXPECT_EQ(Read()[0], 0);
  EXPECT_TRUE(absl::IsResourceExhausted(launch.status));
}

TEST_P(GenDeviceTest, ImportsWholePagesOnce) {
  const os::Mapping pages = *os::Mapping::Create(2 * os::kPageBytes);
  const std::span host(pages.data(), pages.size());
  EXPECT_EQ(device->Import(host.subspan(128)), nullptr);
  data = device->Import(host);
  ASSERT_NE(data, nullptr);
  EXPECT_EQ(device->Import(host.subspan(os::kPageBytes)), nullptr);
  arguments.data = data->address();
  const auto kernel = *Load(kAddStep);
  stream->Wait(Launch(*kernel).done);
  EXPECT_EQ(host[0], std::byte{11});
}

INSTANTIATE_TEST_SUITE_P(AtOnceAndDeferred, GenDeviceTest, testing::Bool());

}  // namespace
}  // namespace heddle::intel
