#pragma once

#include <CL/cl_icd.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace heddle::ocl {

// Filled in before the first handle is given out.
inline cl_icd_dispatch dispatch_table;

// What a handle points to. The ICD loader requires the table to come first.
struct HandleHeader {
  const cl_icd_dispatch* dispatch = &dispatch_table;
  volatile cl_int tag = 0;  // Volatile, so that the store that clears it in a destructor is kept.
};

}  // namespace heddle::ocl

struct _cl_platform_id : heddle::ocl::HandleHeader {};
struct _cl_device_id : heddle::ocl::HandleHeader {};
struct _cl_context : heddle::ocl::HandleHeader {};
struct _cl_command_queue : heddle::ocl::HandleHeader {};
struct _cl_mem : heddle::ocl::HandleHeader {};
struct _cl_sampler : heddle::ocl::HandleHeader {};
struct _cl_program : heddle::ocl::HandleHeader {};
struct _cl_kernel : heddle::ocl::HandleHeader {};
struct _cl_event : heddle::ocl::HandleHeader {};

namespace heddle::ocl {

// Something that the API names by a handle. The error for a bad handle differs for each type, and doubles as its tag.
template <typename Derived, typename HandleStruct, cl_int kError>
class Handled : public HandleStruct {
 public:
  using Handle = HandleStruct*;
  static constexpr cl_int kInvalidHandle = kError;

  // Null for a null handle, another driver's, one of another type, and as a rule one that has been destroyed.
  static Derived* From(Handle handle) {
    const bool is_ours = handle != nullptr && handle->dispatch == &dispatch_table && handle->tag == kError;
    return is_ours ? static_cast<Derived*>(handle) : nullptr;
  }

  Handled() { this->tag = kError; }  // NOLINT(bugprone-crtp-constructor-accessibility)
  ~Handled() { this->tag = 0; }
  Handled(const Handled&) = delete;
  Handled& operator=(const Handled&) = delete;

  Handle handle() { return this; }
};

// An object with a reference count. The runtime shares ownership through shared_ptr, and all of the application's
// references together make one more owner, so its count shows none of ours and it cannot release one of ours.
template <typename Derived, typename HandleStruct, cl_int kError>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility)
class Object : public Handled<Derived, HandleStruct, kError>, public std::enable_shared_from_this<Derived> {
 public:
  // Gives the application a reference.
  HandleStruct* Retain() {
    const std::lock_guard lock(reference_mutex_);
    if (references_++ == 0) self_ = this->shared_from_this();
    return this;
  }

  // False if the application had none.
  bool Release() {
    std::shared_ptr<Derived> last;  // Outlives the lock.
    const std::lock_guard lock(reference_mutex_);
    if (references_ == 0) return false;
    if (--references_ == 0) last = std::move(self_);
    return true;
  }

  cl_uint reference_count() const {
    const std::lock_guard lock(reference_mutex_);
    return references_;
  }

 private:
  mutable std::mutex reference_mutex_;
  cl_uint references_ = 0;
  std::shared_ptr<Derived> self_;
};

// A member that runs the application's destructor callbacks, last first, when it is destroyed.
class DestructorCallbacks {
 public:
  ~DestructorCallbacks() {
    for (; !callbacks_.empty(); callbacks_.pop_back()) callbacks_.back()();
  }

  void Add(std::function<void()> callback) {
    const std::lock_guard lock(mutex_);
    callbacks_.push_back(std::move(callback));
  }

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> callbacks_;
};

}  // namespace heddle::ocl
