// The seam between the OpenCL runtime and the hardware. Every method may be called from any thread. A shortage of
// memory or any other resource is ResourceExhausted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "isa_backend/abi/image.h"
#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "ocl_api/hal/device_info.h"
#include "ocl_api/hal/work.h"
#include "platform/task/notification.h"

namespace heddle::hal {

class Memory {
 public:
  virtual ~Memory() = default;

  // What kernels and Work use.
  uint64_t address() const { return address_; }
  // Where the host sees the same bytes, or null if it cannot.
  std::byte* host_view() const { return host_view_; }

  // These return when the bytes have moved, and do not wait for any stream.
  absl::Status Read(uint64_t offset, std::span<std::byte> bytes) {
    return CopyNow({{address_ + offset}, Location::Host(bytes.data()), {bytes.size(), 1, 1}});
  }
  absl::Status Write(uint64_t offset, std::span<const std::byte> bytes) {
    return CopyNow({Location::Host(bytes.data()), {address_ + offset}, {bytes.size(), 1, 1}});
  }

 protected:
  Memory(uint64_t address, std::byte* host_view) : address_(address), host_view_(host_view) {}

 private:
  virtual absl::Status CopyNow(const Copy& copy) = 0;

  uint64_t address_;
  std::byte* host_view_;
};

// Loaded code, which only the device that made it can launch.
class Kernel {
 public:
  virtual ~Kernel() = default;
};

// On the clock of os::NowNanoseconds.
struct Interval {
  uint64_t start = 0;
  uint64_t end = 0;
};

// Work, and the way to report on it. A stream holds no lock while it reports, so these calls may submit more.
class Operation {
 public:
  Work work;
  bool wants_timing = false;
  bool is_watched = false;  // If not, the stream may put off OnFinish until later operations are done too.

  // Optional, for streams that can tell.
  virtual void OnStart() = 0;
  // Called once, and may delete the operation. `ran` means nothing unless timing was wanted.
  virtual void OnFinish(const absl::Status& status, Interval ran) = 0;

 protected:
  ~Operation() = default;
};

// Runs operations one after another. Its last owner may let go of it from within OnFinish.
class Stream {
 public:
  virtual ~Stream() = default;

  // The operation will finish with no further call: on any thread, and perhaps before this returns.
  virtual void Submit(Operation& operation) = 0;

  // Returns once `done` is raised. Until then the stream may put the calling thread to work.
  virtual void Wait(const task::Notification& done) = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  virtual const DeviceInfo& info() const = 0;

  // Uninitialised, and aligned to kMaxTypeAlignment.
  virtual absl::StatusOr<std::unique_ptr<Memory>> Allocate(uint64_t bytes) = 0;
  // For memory that holds pointers into itself from one launch to the next.
  virtual absl::StatusOr<std::unique_ptr<Memory>> AllocateImmovable(uint64_t bytes) { return Allocate(bytes); }
  // Lets kernels use host memory where it is. Returns null if they cannot.
  virtual std::unique_ptr<Memory> Import(std::span<std::byte> host) = 0;
  // Likewise at the host's address, however slow that is. `host` is whole pages, unless any address will do.
  virtual absl::StatusOr<std::unique_ptr<Memory>> Share(std::span<std::byte> host) {
    if (std::unique_ptr<Memory> memory = Import(host)) return memory;
    return absl::ResourceExhaustedError("the device cannot take more of the host's memory");
  }

  // Whether kernels reach this image with the device's own samplers and ports, and not in software.
  virtual bool HasHardwareFor(const KernelArgument&, const ImageDescriptor&) const { return false; }

  virtual absl::StatusOr<std::unique_ptr<Kernel>> Load(const KernelAbi& abi, const KernelCode& code) = 0;

  virtual absl::StatusOr<std::shared_ptr<Stream>> CreateStream() = 0;
};

}  // namespace heddle::hal
