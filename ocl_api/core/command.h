#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "ocl_api/core/event.h"
#include "ocl_api/core/mem_object.h"
#include "ocl_api/hal/device.h"

namespace heddle::ocl {

class Queue;

// One enqueued piece of work, with everything that it needs captured. It starts as a marker.
class Command : public hal::Operation {
 public:
  explicit Command(Queue& queue);
  virtual ~Command() = default;

  Queue& queue() const { return *queue_; }

  // Notes that the work touches `range` of `object`, and returns the device's address of the object's first byte.
  absl::StatusOr<uint64_t> Use(MemObject& object, ByteRange range, Access access);

  // Keeps something that the work uses alive until the command is over.
  void Hold(std::shared_ptr<const void> resource) { held_.push_back(std::move(resource)); }

  // Most commands have no event, since nobody asks how they are doing.
  std::shared_ptr<Event> AddEvent(cl_command_type type);

  // For out-of-order queues. In the others, both always hold.
  bool follows_earlier_commands = false;
  bool blocks_later_commands = false;  // Needs an event.

 protected:
  // Called after the work has succeeded and before anyone hears of it.
  virtual absl::Status Conclude(hal::Interval /*ran*/) { return absl::OkStatus(); }

  // Work that runs before the command's own, and counts as part of it.
  void AddEarlierWork(const hal::Work& earlier) { earlier_steps_.emplace_back(*this).work = earlier; }

 private:
  friend class Queue;

  // A stream finishes its operations in order, so the command outlasts its steps.
  struct Step final : hal::Operation {
    explicit Step(Command& owner) : command(owner) {}
    void OnStart() override { command.OnStart(); }
    void OnFinish(const absl::Status& status, hal::Interval ran) override;

    Command& command;
  };

  struct MemoryUse {
    std::shared_ptr<MemObject> object;
    ByteRange range;  // Within the storage.
    Access access;
  };

  // Hands the command to the stream. From here on it owns itself.
  void Submit();
  void OnStart() final;
  void OnFinish(const absl::Status& status, hal::Interval ran) final;
  void Retire(cl_int status);
  bool HasFailedDependency() const;

  std::shared_ptr<Queue> queue_;
  std::shared_ptr<Event> event_;
  absl::InlinedVector<MemoryUse, 4> uses_;
  absl::InlinedVector<std::shared_ptr<const void>, 2> held_;
  absl::InlinedVector<std::shared_ptr<Event>, 2> dependencies_;
  std::list<Step> earlier_steps_;
  absl::Status earlier_status_;
  uint64_t earlier_start_ = UINT64_MAX;

  // Guarded by the queue's mutex.
  uint32_t unmet_dependencies_ = 0;
  std::list<Command*>::iterator place_;
};

}  // namespace heddle::ocl
