#include "ocl_api/devices/cuda/staging.h"

#include <algorithm>

#include "platform/base/status_macros.h"

namespace heddle::cuda {
namespace {

// A piece is long enough to hide the microseconds that it takes to start, and short enough to stay in the host's cache
// and to leave little that cannot overlap at either end.
constexpr uint64_t kSlotBytes = uint64_t{4} << 20;
constexpr uint64_t kMinPieceBytes = uint64_t{512} << 10;
constexpr uint64_t kPiecesPerCopy = 8;

}  // namespace

std::vector<hal::Copy> SplitCopy(hal::Copy copy, uint64_t max_bytes) {
  if (copy.IsDense()) copy.extent = {Volume(copy.extent), 1, 1};
  Extent step = {1, 1, 1};
  for (int d = 0; d < 3 && (d == 0 || step[d - 1] == copy.extent[d - 1]); ++d) {
    step[d] = std::min(copy.extent[d], max_bytes / Volume(step));
  }
  std::vector<hal::Copy> pieces;
  for (Extent at = {0, 0, 0}; at[2] < copy.extent[2]; at[2] += step[2]) {
    for (at[1] = 0; at[1] < copy.extent[1]; at[1] += step[1]) {
      for (at[0] = 0; at[0] < copy.extent[0]; at[0] += step[0]) {
        Extent extent;
        for (int d = 0; d < 3; ++d) extent[d] = std::min(step[d], copy.extent[d] - at[d]);
        pieces.push_back(copy.Part(at, extent));
      }
    }
  }
  return pieces;
}

absl::Status Staging::Prepare() {
  const Driver& driver = gpu_.driver();
  if (stream_ == nullptr) RETURN_IF_ERROR(CUDA_CALL(driver, cuStreamCreate, &stream_, kStreamNonBlocking));
  for (EventHandle& event : slot_moved_) {
    if (event == nullptr) RETURN_IF_ERROR(CUDA_CALL(driver, cuEventCreate, &event, kEventWithoutTiming));
  }
  return pinned_ != nullptr ? absl::OkStatus() : CUDA_CALL(driver, cuMemHostAlloc, &pinned_, kSlots * kSlotBytes, 0);
}

hal::Location Staging::Slot(size_t piece, const Extent& extent) const {
  return {reinterpret_cast<Address>(pinned_) + piece % kSlots * kSlotBytes, true, extent[0], extent[0] * extent[1]};
}

absl::Status Staging::Copy(const hal::Copy& copy) {
  const std::lock_guard lock(mutex_);
  const Gpu::Current current(gpu_);
  RETURN_IF_ERROR(Prepare());
  const std::vector<hal::Copy> pieces =
      SplitCopy(copy, std::clamp(Volume(copy.extent) / kPiecesPerCopy, kMinPieceBytes, kSlotBytes));
  return copy.source.is_host ? Upload(pieces) : Download(pieces);
}

absl::Status Staging::Upload(const std::vector<hal::Copy>& pieces) {
  const Driver& driver = gpu_.driver();
  for (size_t i = 0; i < pieces.size(); ++i) {
    const auto& [source, destination, extent] = pieces[i];
    if (i >= kSlots) RETURN_IF_ERROR(CUDA_CALL(driver, cuEventSynchronize, slot_moved_[i % kSlots]));
    on_host_.Copy({source, Slot(i, extent), extent});
    RETURN_IF_ERROR(on_device_.Copy({Slot(i, extent), destination, extent}, stream_));
    if (i + kSlots < pieces.size()) RETURN_IF_ERROR(CUDA_CALL(driver, cuEventRecord, slot_moved_[i % kSlots], stream_));
  }
  return CUDA_CALL(driver, cuStreamSynchronize, stream_);
}

absl::Status Staging::Download(const std::vector<hal::Copy>& pieces) {
  const Driver& driver = gpu_.driver();
  for (size_t i = 0, next = 0; i < pieces.size(); ++i) {
    for (; next < std::min(i + kSlots, pieces.size()); ++next) {
      const hal::Copy& piece = pieces[next];
      RETURN_IF_ERROR(on_device_.Copy({piece.source, Slot(next, piece.extent), piece.extent}, stream_));
      if (next + 1 < pieces.size())
        RETURN_IF_ERROR(CUDA_CALL(driver, cuEventRecord, slot_moved_[next % kSlots], stream_));
    }
    RETURN_IF_ERROR(i + 1 < pieces.size() ? CUDA_CALL(driver, cuEventSynchronize, slot_moved_[i % kSlots])
                                          : CUDA_CALL(driver, cuStreamSynchronize, stream_));
    on_host_.Copy({Slot(i, pieces[i].extent), pieces[i].destination, pieces[i].extent});
  }
  return absl::OkStatus();
}

}  // namespace heddle::cuda
