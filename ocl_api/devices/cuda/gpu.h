#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "platform/cuda/driver.h"
#include "platform/os/float_environment.h"

namespace heddle::cuda {

// A GPU in use: its primary context, which the host may share, and a pool of its memory. It is never closed.
class Gpu {
 public:
  // Makes the context current on this thread, and then puts back whichever the host had. Likewise for the
  // floating-point flags, which the driver raises now and then.
  class Current {
   public:
    explicit Current(const Gpu& gpu) : driver_(gpu.driver_) { driver_.cuCtxPushCurrent(gpu.context_); }
    ~Current() {
      ContextHandle popped = nullptr;
      driver_.cuCtxPopCurrent(&popped);
    }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

   private:
    const os::DefaultVectorEnvironment environment_;
    const Driver& driver_;
  };

  static absl::StatusOr<std::unique_ptr<Gpu>> Open(const Driver& driver, DeviceHandle device);

  explicit Gpu(const Driver& driver) : driver_(driver) {}

  const Driver& driver() const { return driver_; }

  // Unlike cuMemAlloc and cuMemFree, these do not wait for running kernels.
  absl::StatusOr<Address> Allocate(uint64_t bytes);
  void Free(Address address, uint64_t bytes);

 private:
  absl::Status Account(int64_t change);

  const Driver& driver_;
  ContextHandle context_ = nullptr;
  PoolHandle pool_ = nullptr;
  StreamHandle pool_stream_ = nullptr;  // Carries nothing else, so it is always up to date.
  std::atomic<uint64_t> used_bytes_ = 0;
};

}  // namespace heddle::cuda
