#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "ocl_api/core/object.h"
#include "ocl_api/hal/device.h"

namespace heddle::ocl {

class Device : public Handled<Device, _cl_device_id, CL_INVALID_DEVICE> {
 public:
  explicit Device(std::unique_ptr<hal::Device> hal) : hal_(std::move(hal)), info_(hal_->info()) {}

  hal::Device& hal() const { return *hal_; }
  const hal::DeviceInfo& info() const { return info_; }
  const TargetInfo& target() const { return info_.target; }
  bool HasSvm() const { return !info_.moves_memory; }                // Coarse-grained, and USM.
  bool HasSystemSvm() const { return info_.shares_host_addresses; }  // Fine-grained too, with atomics.
  cl_device_type type() const { return info_.kind == hal::DeviceKind::kCpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU; }

 private:
  std::unique_ptr<hal::Device> hal_;
  const hal::DeviceInfo& info_;
};

// The platform and its devices are never destroyed, so the host may call in from its exit handlers.
class Platform : public Handled<Platform, _cl_platform_id, CL_INVALID_PLATFORM> {
 public:
  using DeviceFinder = std::vector<std::unique_ptr<hal::Device>> (*)();

  // `find_devices` is not called until someone asks for devices.
  static void Create(DeviceFinder find_devices) { instance_ = new Platform(find_devices); }
  static Platform& Get() { return *instance_; }

  // The default device comes first.
  std::span<Device* const> devices() {
    std::call_once(once_, [&] {
      for (std::unique_ptr<hal::Device>& device : find_devices_()) devices_.push_back(new Device(std::move(device)));
    });
    return devices_;
  }

 private:
  explicit Platform(DeviceFinder find_devices) : find_devices_(find_devices) {}

  static inline Platform* instance_ = nullptr;

  DeviceFinder find_devices_;
  std::once_flag once_;
  std::vector<Device*> devices_;
};

}  // namespace heddle::ocl
