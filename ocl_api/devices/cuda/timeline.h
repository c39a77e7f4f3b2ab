#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "absl/functional/function_ref.h"
#include "ocl_api/devices/cuda/gpu.h"
#include "ocl_api/hal/device.h"

namespace heddle::cuda {

// The operations in flight on a CUDA stream. An event costs about as much as a launch, so only operations that someone
// is watching get one, and the rest are seen to finish with the next that has.
//
// It is for one thread at a time, with the context current.
class Timeline {
 public:
  Timeline(const Gpu& gpu, StreamHandle stream) : gpu_(gpu), stream_(stream) {}
  ~Timeline();

  bool empty() const { return batches_.empty(); }

  // `issue` puts the operation's work on the stream.
  void Add(hal::Operation& operation, absl::FunctionRef<absl::Status(StreamHandle)> issue);

  // Finishes the operations that are done. Returns false if the driver has shut down, after which none ever will be.
  bool Poll();

 private:
  struct Batch {
    std::vector<hal::Operation*> operations;
    bool is_closed = false;
    EventHandle end = nullptr;
    // Of the last operation.
    absl::Status status;
    EventHandle start = nullptr;  // If it is timed.
    uint64_t issued_ns = 0;
  };

  absl::Status Record(bool is_timed, EventHandle& event);
  void Close(Batch& batch);
  hal::Interval Measure(const Batch& batch);
  void Retire(const Batch& batch, const absl::Status& fault);

  const Gpu& gpu_;
  const StreamHandle stream_;
  std::deque<Batch> batches_;
  std::vector<EventHandle> spare_events_;
  std::vector<EventHandle> spare_timed_events_;
  uint64_t last_end_ns_ = 0;
};

}  // namespace heddle::cuda
