// Memory that programs know by pointer: shared virtual memory (SVM) and Intel's unified shared memory (USM).
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "ocl_api/core/migration.h"
#include "ocl_api/core/storage.h"
#include "platform/task/notification.h"

namespace heddle::ocl {

inline uint64_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Commands that use an allocation share its ownership, so freeing one early harms no device.
class Allocation {
 public:
  // All but kDevice are the same thing: host memory that each device reaches at the host's address.
  enum class Kind : uint8_t { kSvm, kHost, kShared, kDevice };

  struct Request {
    Kind kind = Kind::kSvm;
    uint64_t bytes = 0;
    Device* device = nullptr;  // Needed for kDevice.
    cl_bitfield flags = 0;
  };

  static absl::StatusOr<std::shared_ptr<const Allocation>> Create(Storage::Devices devices, const Request& request);

  Allocation(const Request& request, std::shared_ptr<Storage> storage, hal::Memory& memory)
      : request_(request), storage_(std::move(storage)), memory_(memory) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() { unused_->Notify(); }

  const Request& request() const { return request_; }
  ByteRange range() const { return {memory_.address(), request_.bytes}; }
  const std::shared_ptr<Storage>& storage() const { return storage_; }
  // Raised when the allocation is freed and no command uses it.
  std::shared_ptr<const task::Notification> unused() const { return unused_; }

  Place PlaceOf(const void* pointer) const { return Place::In(memory_, AddressOf(pointer) - memory_.address()); }
  bool IsReachableFrom(const Device& device) const {
    return request_.kind == Kind::kDevice ? request_.device == &device : device.HasSvm();
  }

  bool AllowsConcurrentAtomics() const {
    return request_.kind == Kind::kSvm ? (request_.flags & CL_MEM_SVM_ATOMICS) != 0 : request_.kind != Kind::kDevice;
  }

 private:
  const Request request_;
  const std::shared_ptr<Storage> storage_;
  hal::Memory& memory_;
  const std::shared_ptr<task::Notification> unused_ = std::make_shared<task::Notification>();
};

struct AllocationSet {
  void Add(std::shared_ptr<const Allocation> allocation);

  std::vector<std::shared_ptr<const Allocation>> members;
  std::vector<uint64_t> addresses;
};

// A context's allocations.
class AllocationTable {
 public:
  // Returns the allocation's pointer.
  void* Add(std::shared_ptr<const Allocation> allocation);
  // Null unless an allocation starts at `pointer`.
  std::shared_ptr<const Allocation> Remove(const void* pointer);

  // The allocation that `pointer` points into, or null.
  std::shared_ptr<const Allocation> Find(const void* pointer) const;
  // False only if the bytes start in an allocation and run past its end.
  bool Admits(const void* pointer, uint64_t bytes) const;

  // Costs nothing while the table stays as it is, since some programs ask at every launch.
  std::shared_ptr<const AllocationSet> All();

 private:
  mutable std::mutex mutex_;
  std::map<uint64_t, std::shared_ptr<const Allocation>> allocations_;
  std::shared_ptr<const AllocationSet> all_;
};

}  // namespace heddle::ocl
