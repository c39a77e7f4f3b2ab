#include "ocl_api/devices/cuda/gpu.h"

#include "platform/base/status_macros.h"

namespace heddle::cuda {
namespace {

// Freed memory up to this much stays in the pool, for programs that make a temporary buffer in each iteration.
constexpr uint64_t kRetainedBytes = uint64_t{512} << 20;

}  // namespace

absl::StatusOr<std::unique_ptr<Gpu>> Gpu::Open(const Driver& driver, DeviceHandle device) {
  auto gpu = std::make_unique<Gpu>(driver);
  RETURN_IF_ERROR(CUDA_CALL(driver, cuDevicePrimaryCtxRetain, &gpu->context_, device));
  const Current current(*gpu);
  const PoolProperties properties = {.device = device};
  RETURN_IF_ERROR(CUDA_CALL(driver, cuMemPoolCreate, &gpu->pool_, &properties));
  RETURN_IF_ERROR(CUDA_CALL(driver, cuStreamCreate, &gpu->pool_stream_, kStreamNonBlocking));
  return gpu;
}

// The pool's threshold counts memory in use as well, so it has to follow that.
absl::Status Gpu::Account(int64_t change) {
  uint64_t threshold = (used_bytes_ += change) + kRetainedBytes;
  RETURN_IF_ERROR(CUDA_CALL(driver_, cuMemPoolSetAttribute, pool_, PoolAttribute::kReleaseThreshold, &threshold));
  return CUDA_CALL(driver_, cuStreamSynchronize, pool_stream_);
}

absl::StatusOr<Address> Gpu::Allocate(uint64_t bytes) {
  const Current current(*this);
  Address address = 0;
  RETURN_IF_ERROR(CUDA_CALL(driver_, cuMemAllocFromPoolAsync, &address, bytes, pool_, pool_stream_));
  RETURN_IF_ERROR(Account(bytes));
  return address;
}

// This can fail only after a fault, which the command that caused it reports.
void Gpu::Free(Address address, uint64_t bytes) {
  const Current current(*this);
  driver_.cuMemFreeAsync(address, pool_stream_);
  Account(-bytes).IgnoreError();
}

}  // namespace heddle::cuda
