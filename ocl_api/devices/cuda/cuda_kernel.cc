#include "ocl_api/devices/cuda/cuda_kernel.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "isa_backend/abi/cuda_entry.h"
#include "platform/base/status_macros.h"

namespace heddle::cuda {
namespace {

// Units share a block only while several such blocks still fit a multiprocessor.
constexpr uint64_t kMaxSharedBytesOfSeveralUnits = 32 << 10;

}  // namespace

absl::StatusOr<std::unique_ptr<CudaKernel>> CudaKernel::Load(const Gpu& gpu, const std::string& name,
                                                             const KernelCode& code, uint32_t max_shared_bytes) {
  auto kernel = std::make_unique<CudaKernel>(gpu, code);
  const absl::Status status = kernel->Compile(name, code.image, max_shared_bytes);
  if (!status.ok()) return absl::Status(status.code(), absl::StrCat(status.message(), "\n", kernel->log_.data()));
  return kernel;
}

// As a library: the driver compiles those in parallel, but modules one at a time.
absl::Status CudaKernel::Compile(const std::string& name, const std::string& ptx, uint32_t max_shared_bytes) {
  const Gpu::Current current(gpu_);
  const Driver& driver = gpu_.driver();
  std::array options = {JitOption::kErrorLog, JitOption::kErrorLogBytes};
  std::array<void*, 2> values = {log_.data(), reinterpret_cast<void*>(log_.size() - 1)};
  RETURN_IF_ERROR(CUDA_CALL(driver, cuLibraryLoadData, &library_, ptx.c_str(), options.data(), values.data(),
                            options.size(), nullptr, nullptr, 0));
  ModuleHandle module = nullptr;
  RETURN_IF_ERROR(CUDA_CALL(driver, cuLibraryGetModule, &module, library_));
  RETURN_IF_ERROR(CUDA_CALL(driver, cuModuleGetFunction, &function_, module, name.c_str()));
  return CUDA_CALL(driver, cuFuncSetAttribute, function_, FunctionAttribute::kMaxDynamicSharedBytes, max_shared_bytes);
}

CudaKernel::~CudaKernel() {
  const Gpu::Current current(gpu_);
  if (library_ != nullptr) gpu_.driver().cuLibraryUnload(library_);
}

absl::Status CudaKernel::Launch(const hal::Launch& launch, StreamHandle stream) const {
  auto [block, blocks] = launch.Units(tile_);
  CudaGridSlice slice = {.local_memory_pitch = RoundUp(launch.local_bytes, kMaxTypeAlignment)};
  uint64_t units = max_units_per_block_;
  while (units > 1 && (blocks[0] % units != 0 || units * slice.local_memory_pitch > kMaxSharedBytesOfSeveralUnits))
    units /= 2;
  if (threads_per_unit_ != 0) block = {threads_per_unit_, units, 1};
  blocks[0] /= units;
  const uint64_t shared_bytes = units * slice.local_memory_pitch;
  void* parameters[] = {const_cast<std::byte*>(launch.argument_block.data()), &slice};

  Extent& first = slice.first_block;
  for (first[2] = 0; first[2] < blocks[2]; first[2] += kMaxCudaGrid[2]) {
    for (first[1] = 0; first[1] < blocks[1]; first[1] += kMaxCudaGrid[1]) {
      for (first[0] = 0; first[0] < blocks[0]; first[0] += kMaxCudaGrid[0]) {
        Extent grid;
        for (int d = 0; d < 3; ++d) grid[d] = std::min(blocks[d] - first[d], kMaxCudaGrid[d]);
        RETURN_IF_ERROR(CUDA_CALL(gpu_.driver(), cuLaunchKernel, function_, grid[0], grid[1], grid[2], block[0],
                                  block[1], block[2], shared_bytes, stream, parameters, nullptr));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace heddle::cuda
