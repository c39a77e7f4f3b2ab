#include "ocl_api/devices/cuda/cuda_kernel.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "isa_backend/abi/cuda_entry.h"
#include "platform/base/status_macros.h"

namespace heddle::cuda {

absl::StatusOr<std::unique_ptr<CudaKernel>> CudaKernel::Load(const Gpu& gpu, const std::string& name,
                                                             const KernelCode& code, uint32_t max_shared_bytes) {
  const Gpu::Current current(gpu);
  const Driver& driver = gpu.driver();
  std::array<char, 4096> log{};
  std::array options = {JitOption::kErrorLog, JitOption::kErrorLogBytes};
  std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
  ModuleHandle module = nullptr;
  const absl::Status status =
      CUDA_CALL(driver, cuModuleLoadDataEx, &module, code.image.c_str(), options.size(), options.data(), values.data());
  if (!status.ok()) return absl::Status(status.code(), absl::StrCat(status.message(), "\n", log.data()));

  auto kernel = std::make_unique<CudaKernel>(gpu, module, code.tile);
  RETURN_IF_ERROR(CUDA_CALL(driver, cuModuleGetFunction, &kernel->function_, module, name.c_str()));
  RETURN_IF_ERROR(CUDA_CALL(driver, cuFuncSetAttribute, kernel->function_, FunctionAttribute::kMaxDynamicSharedBytes,
                            max_shared_bytes));
  return kernel;
}

CudaKernel::~CudaKernel() {
  const Gpu::Current current(gpu_);
  gpu_.driver().cuModuleUnload(module_);
}

absl::Status CudaKernel::LaunchGrid(const Extent& grid, const Extent& block, uint32_t shared_bytes,
                                    std::initializer_list<const void*> parameters, StreamHandle stream) const {
  return CUDA_CALL(gpu_.driver(), cuLaunchKernel, function_, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                   shared_bytes, stream, const_cast<void**>(parameters.begin()), nullptr);
}

absl::Status CudaKernel::Launch(const hal::Launch& launch, StreamHandle stream) const {
  const auto [unit, units] = launch.Units(tile_);
  CudaGridSlice slice;
  Extent& first = slice.first_unit;
  for (first[2] = 0; first[2] < units[2]; first[2] += kMaxGridSize[2]) {
    for (first[1] = 0; first[1] < units[1]; first[1] += kMaxGridSize[1]) {
      for (first[0] = 0; first[0] < units[0]; first[0] += kMaxGridSize[0]) {
        Extent grid;
        for (int d = 0; d < 3; ++d) grid[d] = std::min(units[d] - first[d], kMaxGridSize[d]);
        RETURN_IF_ERROR(LaunchGrid(grid, unit, launch.local_bytes, {launch.argument_block.data(), &slice}, stream));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace heddle::cuda
