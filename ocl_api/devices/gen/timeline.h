#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "ocl_api/devices/gen/batch.h"
#include "ocl_api/devices/gen/gpu.h"
#include "ocl_api/hal/device.h"

namespace heddle::intel {

// The launches in flight in one i915 context, which runs them in order. It is for one thread at a time.
class Timeline {
 public:
  // Something to wait for, which stays valid while other threads use the timeline.
  struct Fence {
    uint32_t handle;
    uint64_t number;
  };

  explicit Timeline(Gpu& gpu) : gpu_(gpu) {}
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() { DropContext(); }

  bool empty() const { return in_flight_.empty(); }
  bool HasRoom() const { return in_flight_.size() < kMaxInFlight; }

  // Runs the launch as the operation's work. If there is none, or it cannot be submitted, that fails in its turn.
  void Add(hal::Operation& operation, const absl::StatusOr<hal::Launch>& launch,
           CompressedSurfaces compressed = CompressedSurfaces::kNone);

  // Finishes the operations that are done. The batches up to number `idle` are known to have left the GPU, so those of
  // them that are not done have hung.
  void Retire(uint64_t idle);

  std::optional<Fence> Oldest() const;

 private:
  // Enough to keep the GPU busy while the host is descheduled.
  static constexpr size_t kMaxInFlight = 31;

  struct Submission {
    hal::Operation* operation;
    uint64_t number;
    absl::Status status;
    uint64_t issued_ns = 0;
    std::shared_ptr<Gpu::Object> scratch;
  };

  absl::Status Submit(Submission& submission, const hal::Launch& launch, CompressedSurfaces compressed);
  absl::Status CreateContext();
  void DropContext();
  std::optional<Batch>& BatchOf(uint64_t number) { return batches_[number % batches_.size()]; }

  Gpu& gpu_;
  std::optional<uint32_t> context_;
  bool is_banned_ = false;
  // The GPU is still reading a batch when that reports itself done. With one to spare, the next has reported too by the
  // time that it is overwritten.
  std::array<std::optional<Batch>, kMaxInFlight + 1> batches_;
  std::shared_ptr<Gpu::Object> scratch_;
  std::deque<Submission> in_flight_;
  uint64_t last_number_ = 0;
  uint64_t last_end_ns_ = 0;
};

}  // namespace heddle::intel
