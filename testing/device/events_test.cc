#include <algorithm>
#include <future>
#include <thread>

#include "testing/device/fixture.h"

namespace heddle {
namespace {

class Events : public DeviceTest {
 protected:
  cl_event Fill(cl_command_queue on, cl_mem buffer, int value, const std::vector<cl_event>& wait_list = {}) {
    cl_event* event = NewEvent();
    EXPECT_CL(clEnqueueFillBuffer(on, buffer, &value, 4, 0, Query<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE),
                                  wait_list.size(), wait_list.empty() ? nullptr : wait_list.data(), event));
    return *event;
  }
};

TEST_F(Events, AUserEventHoldsBackItsQueue) {
  cl_mem buffer = Upload({0});
  cl_event gate = Create(clCreateUserEvent, context);
  EXPECT_EQ(StatusOf(gate), CL_SUBMITTED);
  Fill(queue, buffer, 1, {gate});
  cl_event second = Fill(queue, buffer, 2);
  ASSERT_CL(clFlush(queue));
  EXPECT_EQ(StatusOf(second), CL_QUEUED);
  EXPECT_EQ(Download(buffer, Create(clCreateCommandQueue, context, device, 0)), Ints{0});

  const std::jthread opener([&] { EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE)); });
  EXPECT_EQ(Download(buffer), Ints{2});
  EXPECT_EQ(Query<cl_command_type>(clGetEventInfo, second, CL_EVENT_COMMAND_TYPE), CL_COMMAND_FILL_BUFFER);
}

TEST_F(Events, FailedDependenciesCancelACommandOnce) {
  cl_mem buffer = Upload({0});
  cl_event gates[] = {Create(clCreateUserEvent, context), Create(clCreateUserEvent, context)};
  cl_event cancelled = Fill(queue, buffer, 1, {gates[0], gates[1]});
  cl_event behind = Fill(queue, buffer, 2, {cancelled});
  {
    const std::jthread first([&] { EXPECT_CL(clSetUserEventStatus(gates[0], -1)); });
    const std::jthread second([&] { EXPECT_CL(clSetUserEventStatus(gates[1], -2)); });
  }
  EXPECT_EQ(clWaitForEvents(1, &behind), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(StatusOf(cancelled), 0);
  int value = 0;
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 1, gates, nullptr),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(Download(buffer), Ints{0});
}

TEST_F(Events, CallbacksHearEachStageEvenIfRegisteredLate) {
  cl_event gate = Create(clCreateUserEvent, context);
  cl_event event = Fill(queue, Upload({0}), 1, {gate});
  Ints heard;
  const auto note = [](cl_event, cl_int status, void* list) { static_cast<Ints*>(list)->push_back(status); };
  for (const cl_int stage : {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE}) {
    ASSERT_CL(clSetEventCallback(event, stage, note, &heard));
  }
  EXPECT_EQ(heard, Ints{});
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_CL(clFinish(queue));
  ASSERT_CL(clSetEventCallback(event, CL_RUNNING, note, &heard));
  EXPECT_EQ(heard, (Ints{CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING}));
}

TEST_F(Events, ACallbackMayReleaseItsEventAndEnqueueMore) {
  struct Shared {
    cl_command_queue queue;
    cl_mem buffer;
    std::promise<void> called;
  } shared = {queue, Upload(Ints(1 << 20))};
  cl_event gate = Create(clCreateUserEvent, context);
  cl_event event = nullptr;
  ASSERT_CL(clEnqueueFillBuffer(queue, shared.buffer, "\1", 1, 0, 4 << 20, 1, &gate, &event));
  const auto callback = [](cl_event own, cl_int, void* data) {
    auto& state = *static_cast<Shared*>(data);
    EXPECT_CL(clReleaseEvent(own));
    EXPECT_CL(clEnqueueFillBuffer(state.queue, state.buffer, "\2", 1, 0, 4, 0, nullptr, nullptr));
    state.called.set_value();
  };
  ASSERT_CL(clSetEventCallback(event, CL_COMPLETE, callback, &shared));
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  shared.called.get_future().wait();  // The work has to finish with nobody waiting on the queue.
  const Ints result = Download(shared.buffer);
  EXPECT_EQ(result[0], 0x02020202);
  EXPECT_EQ(result[1], 0x01010101);
}

TEST_F(Events, AnOutOfOrderQueueRunsWhatIsReadyUpToABarrier) {
  cl_command_queue loose = Create(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem buffer = Upload({0});
  cl_event gate = Create(clCreateUserEvent, context);
  Fill(loose, buffer, 1, {gate});
  cl_event overtaking = Fill(loose, buffer, 2);
  ASSERT_CL(clWaitForEvents(1, &overtaking));
  EXPECT_EQ(Download(buffer), Ints{2});

  ASSERT_CL(clEnqueueBarrierWithWaitList(loose, 0, nullptr, nullptr));
  EXPECT_EQ(StatusOf(Fill(loose, buffer, 3)), CL_QUEUED);
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_CL(clFinish(loose));
  EXPECT_EQ(Download(buffer), Ints{3});
}

TEST_F(Events, ProfilingCountersRiseOnTheDevicesClock) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue profiled = Create(clCreateCommandQueueWithProperties, context, device, properties);
  cl_mem buffer = Upload(Ints(1 << 20));
  std::vector<cl_ulong> times(1);
  cl_ulong host_time = 0;
  ASSERT_CL(clGetDeviceAndHostTimer(device, times.data(), &host_time));
  cl_event event = Fill(profiled, buffer, 1);
  ASSERT_CL(clWaitForEvents(1, &event));
  for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; ++name) {
    times.push_back(Query<cl_ulong>(clGetEventProfilingInfo, event, name));
  }
  EXPECT_TRUE(std::ranges::is_sorted(times)) << testing::PrintToString(times);
  EXPECT_LT(times[3], times[4]);
}

TEST_F(Events, WorkOutlivesTheHandlesOfItsQueueAndContext) {
  cl_context own = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  std::promise<void> destroyed;
  ASSERT_CL(clSetContextDestructorCallback(
      own, [](cl_context, void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); }, &destroyed));
  cl_command_queue own_queue = clCreateCommandQueue(own, device, 0, nullptr);
  Ints sent = Iota(1 << 18);
  Ints received(sent.size());
  cl_mem buffer = clCreateBuffer(own, CL_MEM_COPY_HOST_PTR, sent.size() * 4, sent.data(), nullptr);
  cl_event gate = clCreateUserEvent(own, nullptr);
  ASSERT_CL(clEnqueueReadBuffer(own_queue, buffer, CL_FALSE, 0, sent.size() * 4, received.data(), 1, &gate, nullptr));
  ASSERT_CL(clReleaseContext(own) | clReleaseCommandQueue(own_queue) | clReleaseMemObject(buffer));
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_CL(clReleaseEvent(gate));
  destroyed.get_future().wait();
  EXPECT_TRUE(received == sent);
}

}  // namespace
}  // namespace heddle
