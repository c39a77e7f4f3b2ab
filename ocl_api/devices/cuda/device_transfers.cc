#include "ocl_api/devices/cuda/device_transfers.h"

#include <algorithm>
#include <cstring>

#include "ocl_api/devices/cuda/cuda_kernel.h"
#include "platform/base/status_macros.h"

namespace heddle::cuda {
namespace {

template <typename T>
T PatternAs(const hal::Fill& fill) {
  T value;
  std::memcpy(&value, fill.pattern.data(), sizeof value);
  return value;
}

}  // namespace

absl::Status DeviceTransfers::Copy(const hal::Copy& copy, StreamHandle stream) const {
  const Driver& driver = gpu_.driver();
  const auto [width, height, depth] = copy.extent;
  if (copy.IsDense()) {
    return CUDA_CALL(driver, cuMemcpyAsync, copy.destination.address, copy.source.address, width * height * depth,
                     stream);
  }
  if (std::max(copy.source.row_pitch, copy.destination.row_pitch) > kMaxPitch) {
    // Memory holds only a few rows that far apart.
    for (uint64_t row = 0; row < height * depth; ++row) {
      RETURN_IF_ERROR(Copy(copy.Part({0, row % height, row / height}, {width, 1, 1}), stream));
    }
    return absl::OkStatus();
  }
  const auto side = [](const hal::Location& at) {
    return BoxCopy::Side{
        .address = at.address, .row_pitch = at.row_pitch, .rows_per_slice = at.slice_pitch / at.row_pitch};
  };
  const BoxCopy box = {side(copy.source), side(copy.destination), copy.extent};
  return CUDA_CALL(driver, cuMemcpy3DAsync, &box, stream);
}

// The driver fills only with aligned patterns of up to four bytes.
absl::Status DeviceTransfers::Fill(const hal::Fill& fill, StreamHandle stream) const {
  const Driver& driver = gpu_.driver();
  const Address address = fill.destination.address;
  if (!fill.destination.IsDense(fill.extent) || address % fill.pattern_bytes != 0) return FillByKernel(fill, stream);
  const uint64_t count = Volume(fill.extent) / fill.pattern_bytes;
  switch (fill.pattern_bytes) {
    case 1:
      return CUDA_CALL(driver, cuMemsetD8Async, address, PatternAs<uint8_t>(fill), count, stream);
    case 2:
      return CUDA_CALL(driver, cuMemsetD16Async, address, PatternAs<uint16_t>(fill), count, stream);
    case 4:
      return CUDA_CALL(driver, cuMemsetD32Async, address, PatternAs<uint32_t>(fill), count, stream);
    default:
      return FillByKernel(fill, stream);
  }
}

absl::Status DeviceTransfers::FillByKernel(hal::Fill fill, StreamHandle stream) const {
  fill.destination.texel_bytes = 0;  // Images are only bytes here, and the buffer kernel writes more of them at a time.
  ASSIGN_OR_RETURN(const transfer::Plan plan, planner_.Fill(fill));
  const hal::Launch launch = plan.launch();
  return static_cast<const CudaKernel&>(*launch.kernel).Launch(launch, stream);
}

}  // namespace heddle::cuda
