#include "platform/cuda/driver.h"

#include <dlfcn.h>

#include <memory>

#include "absl/strings/str_cat.h"
#include "platform/base/status_macros.h"

namespace heddle::cuda {
namespace {

template <typename Function>
absl::Status Resolve(void* library, const char* symbol, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, symbol));
  if (function != nullptr) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("NVIDIA's driver is too old: it lacks ", symbol));
}

}  // namespace

absl::StatusOr<const Driver*> Driver::Load(const char* library) {
  void* const handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) return absl::NotFoundError(dlerror());
  auto driver = std::make_unique<Driver>();
#define HEDDLE_RESOLVE(name, suffix, ...) RETURN_IF_ERROR(Resolve(handle, #name #suffix, driver->name));
  HEDDLE_CUDA_FUNCTIONS(HEDDLE_RESOLVE)
#undef HEDDLE_RESOLVE
  if (const absl::Status status = CUDA_CALL(*driver, cuInit, 0); !status.ok()) {
    return absl::NotFoundError(status.message());
  }
  return driver.release();
}

absl::Status Driver::Explain(Result result, const char* call) const {
  const char* text = nullptr;
  cuGetErrorString(result, &text);
  const absl::StatusCode code = result == Result::kOutOfMemory     ? absl::StatusCode::kResourceExhausted
                                : result == Result::kDeinitialized ? absl::StatusCode::kCancelled
                                                                   : absl::StatusCode::kInternal;
  return {code, absl::StrCat(call, " failed with CUDA error ", static_cast<int>(result), ": ",
                             text != nullptr ? text : "unknown")};
}

}  // namespace heddle::cuda
