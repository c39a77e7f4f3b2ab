#include "ocl_api/core/queue.h"

#include <deque>

#include "gtest/gtest.h"

namespace heddle::ocl {
namespace {

// Finishes operations only when told to, as a GPU would at some later time.
class ManualStream : public hal::Stream {
 public:
  void Submit(hal::Operation& operation) override { submitted.push_back(&operation); }
  void Wait(const task::Notification& done) override {
    while (!done.IsNotified()) FinishNext();
  }
  void FinishNext(const absl::Status& status = absl::OkStatus()) {
    hal::Operation* operation = submitted.front();
    submitted.pop_front();
    operation->OnFinish(status, {});
  }

  std::deque<hal::Operation*> submitted;
};

class InertDevice : public hal::Device {
 public:
  const hal::DeviceInfo& info() const override { return info_; }
  absl::StatusOr<std::unique_ptr<hal::Memory>> Allocate(uint64_t) override { return nullptr; }
  std::unique_ptr<hal::Memory> Import(std::span<std::byte>) override { return nullptr; }
  absl::StatusOr<std::unique_ptr<hal::Kernel>> Load(const KernelAbi&, const KernelCode&) override { return nullptr; }
  absl::StatusOr<std::shared_ptr<hal::Stream>> CreateStream() override { return nullptr; }

 private:
  hal::DeviceInfo info_;
};

class QueueTest : public testing::Test {
 protected:
  enum Ordering { kPlain, kMarker, kBarrier };

  std::shared_ptr<Queue> MakeQueue(cl_command_queue_properties properties = 0) {
    return std::make_shared<Queue>(*context, device, stream, properties, std::vector<cl_queue_properties>());
  }

  static std::shared_ptr<Event> Add(Queue& queue, const std::vector<cl_event>& wait_list = {},
                                    Ordering ordering = kPlain) {
    auto command = std::make_unique<Command>(queue);
    command->follows_earlier_commands = ordering != kPlain;
    command->blocks_later_commands = ordering == kBarrier;
    std::shared_ptr<Event> event = command->AddEvent(CL_COMMAND_MARKER);
    queue.Enqueue(std::move(command), wait_list);
    return event;
  }

  Device device{std::make_unique<InertDevice>()};
  std::string reported;
  std::shared_ptr<Context> context = std::make_shared<Context>(
      std::vector{&device}, std::vector<cl_context_properties>(), [this](const char* message) { reported = message; });
  std::shared_ptr<ManualStream> stream = std::make_shared<ManualStream>();
  std::shared_ptr<Event> gate = std::make_shared<Event>(*context);
};

TEST_F(QueueTest, NothingBehindAUserEventReachesTheDevice) {
  const auto queue = MakeQueue();
  Add(*queue, {gate.get()});
  const auto later = Add(*queue);
  EXPECT_EQ(later->status(), CL_QUEUED);
  EXPECT_TRUE(stream->submitted.empty());
  gate->Advance(CL_COMPLETE);
  EXPECT_EQ(stream->submitted.size(), 2);
  EXPECT_EQ(later->Wait(), CL_COMPLETE);
}

TEST_F(QueueTest, OnlyADependencyInAnotherQueueHasToFinishFirst) {
  const auto queue = MakeQueue();
  const auto first = Add(*queue);
  EXPECT_EQ(Add(*queue, {first.get()})->status(), CL_SUBMITTED);
  const auto elsewhere = Add(*MakeQueue(), {first.get()});
  EXPECT_EQ(elsewhere->status(), CL_QUEUED);
  stream->FinishNext();
  EXPECT_EQ(elsewhere->status(), CL_SUBMITTED);
  elsewhere->Wait();
}

TEST_F(QueueTest, OutOfOrderCommandsOvertakeMarkersButNotBarriers) {
  const auto queue = MakeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Add(*queue, {gate.get()});
  EXPECT_EQ(Add(*queue, {}, kMarker)->status(), CL_QUEUED);
  EXPECT_EQ(Add(*queue)->status(), CL_SUBMITTED);
  Add(*queue, {}, kBarrier);
  const auto behind = Add(*queue);
  EXPECT_EQ(behind->status(), CL_QUEUED);
  gate->Advance(CL_COMPLETE);
  EXPECT_TRUE(queue->Finish());
  EXPECT_EQ(behind->status(), CL_COMPLETE);
}

TEST_F(QueueTest, AMarkerBehindAFailedBarrierStillWaitsForEarlierWork) {
  const auto queue = MakeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const auto running = Add(*queue);
  Add(*queue, {gate.get()}, kBarrier);
  const auto marker = Add(*queue, {}, kMarker);
  gate->Advance(-1);
  EXPECT_EQ(marker->Wait(), CL_COMPLETE);
  EXPECT_EQ(running->status(), CL_COMPLETE);
}

TEST_F(QueueTest, ADeviceFailureIsReportedAndSpreadsOnlyToDependents) {
  const auto queue = MakeQueue();
  const auto failing = Add(*queue);
  const auto dependent = Add(*queue, {failing.get()});
  const auto unrelated = Add(*queue);
  stream->FinishNext(absl::InternalError("fault"));
  EXPECT_FALSE(queue->Finish());
  EXPECT_EQ(reported, "fault");
  EXPECT_EQ(failing->status(), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(dependent->status(), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(unrelated->status(), CL_COMPLETE);
  EXPECT_TRUE(queue->Finish());
}

TEST_F(QueueTest, AFailureRunsDownALongChainWithoutRecursion) {
  const std::shared_ptr<Queue> queues[] = {MakeQueue(), MakeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  std::shared_ptr<Event> last = gate;
  for (int i = 0; i < 100'000; ++i) last = Add(*queues[i % 2], {last.get()});
  gate->Advance(-1);
  EXPECT_LT(last->status(), 0);
}

}  // namespace
}  // namespace heddle::ocl
