#include "ocl_api/devices/cuda/timeline.h"

#include <algorithm>
#include <utility>

#include "platform/base/status_macros.h"
#include "platform/os/clock.h"

namespace heddle::cuda {

Timeline::~Timeline() {
  const Gpu::Current current(gpu_);
  for (EventHandle event : spare_events_) gpu_.driver().cuEventDestroy(event);
  for (EventHandle event : spare_timed_events_) gpu_.driver().cuEventDestroy(event);
  gpu_.driver().cuStreamDestroy(stream_);
}

absl::Status Timeline::Record(bool is_timed, EventHandle& event) {
  std::vector<EventHandle>& spares = is_timed ? spare_timed_events_ : spare_events_;
  if (spares.empty()) {
    RETURN_IF_ERROR(CUDA_CALL(gpu_.driver(), cuEventCreate, &event, is_timed ? 0 : kEventWithoutTiming));
  } else {
    event = spares.back();
    spares.pop_back();
  }
  return CUDA_CALL(gpu_.driver(), cuEventRecord, event, stream_);
}

void Timeline::Close(Batch& batch) {
  batch.is_closed = true;
  const absl::Status recorded = Record(batch.start != nullptr, batch.end);
  // With no event to tell, the memory that the batch uses is safe to release only after a wait.
  if (!recorded.ok()) gpu_.driver().cuStreamSynchronize(stream_);
  batch.status.Update(recorded);
}

void Timeline::Add(hal::Operation& operation, absl::FunctionRef<absl::Status(StreamHandle)> issue) {
  if (batches_.empty() || batches_.back().is_closed) batches_.emplace_back();
  Batch& batch = batches_.back();
  batch.operations.push_back(&operation);
  if (operation.wants_timing) {
    batch.issued_ns = os::NowNanoseconds();
    batch.status = Record(true, batch.start);
  }
  if (batch.status.ok()) batch.status = issue(stream_);
  if (operation.is_watched || operation.wants_timing || !batch.status.ok()) Close(batch);
}

bool Timeline::Poll() {
  while (!batches_.empty()) {
    Batch& front = batches_.front();
    if (!front.is_closed) Close(front);
    const Result result = front.end != nullptr ? gpu_.driver().cuEventQuery(front.end) : Result::kSuccess;
    if (result == Result::kNotReady) break;
    if (result == Result::kDeinitialized || absl::IsCancelled(front.status)) return false;
    const Batch batch = std::move(front);
    batches_.pop_front();
    Retire(batch, gpu_.driver().Check(result, "a command on the GPU"));
  }
  return true;
}

// The GPU measures how long the work took. It is taken to have begun as soon as it was issued and the stream was free.
hal::Interval Timeline::Measure(const Batch& batch) {
  float milliseconds = 0;
  gpu_.driver().cuEventElapsedTime(&milliseconds, batch.start, batch.end);
  const uint64_t start = std::max(batch.issued_ns, last_end_ns_);
  last_end_ns_ = start + static_cast<uint64_t>(milliseconds * 1e6);
  return {start, last_end_ns_};
}

void Timeline::Retire(const Batch& batch, const absl::Status& fault) {
  const bool is_timed = batch.start != nullptr;
  const absl::Status& last_status = fault.ok() ? batch.status : fault;
  const hal::Interval ran = is_timed && last_status.ok() ? Measure(batch) : hal::Interval{};
  if (is_timed) spare_timed_events_.push_back(batch.start);
  if (batch.end != nullptr) (is_timed ? spare_timed_events_ : spare_events_).push_back(batch.end);
  for (size_t i = 0; i + 1 < batch.operations.size(); ++i) batch.operations[i]->OnFinish(fault, {});
  batch.operations.back()->OnFinish(last_status, ran);
}

}  // namespace heddle::cuda
