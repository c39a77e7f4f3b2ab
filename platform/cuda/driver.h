#pragma once

#include "absl/status/statusor.h"
#include "platform/cuda/api.h"

namespace heddle::cuda {

// NVIDIA's library, loaded and initialised. It stays loaded for the life of the process.
struct Driver {
  // NotFound if the library is absent or finds no GPU.
  static absl::StatusOr<const Driver*> Load(const char* library = "libcuda.so.1");

  // Running out of memory is ResourceExhausted, and a call after the driver has shut down is Cancelled.
  absl::Status Check(Result result, const char* call) const {
    return result == Result::kSuccess ? absl::OkStatus() : Explain(result, call);
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HEDDLE_DECLARE(name, suffix, ...) Result (*name)(__VA_ARGS__) = nullptr;
  HEDDLE_CUDA_FUNCTIONS(HEDDLE_DECLARE)
#undef HEDDLE_DECLARE

 private:
  absl::Status Explain(Result result, const char* call) const;
};

// Calls a function of the driver, and gives an absl::Status that names it.
#define CUDA_CALL(driver, function, ...) (driver).Check((driver).function(__VA_ARGS__), #function)

}  // namespace heddle::cuda
