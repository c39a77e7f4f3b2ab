#include "ocl_api/devices/cuda/device_transfers.h"

#include <algorithm>
#include <cstring>

#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::cuda {
namespace {

// The driver fills only with patterns of up to four bytes. This stores word i % 16 of the pattern to each word i; its
// stride is a multiple of 16, so a thread always stores the same word.
constexpr char kFillPtx[] = R"(
.version 6.3
.target sm_75
.address_size 64
.visible .entry heddle_fill(.param .u64 address, .param .u64 words, .param .align 8 .b8 pattern[128]) {
  .reg .pred %done;
  .reg .u32 %block, %blocks, %thread;
  .reg .u64 %i, %stride, %count, %base, %at, %value;
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  mov.u32 %thread, %tid.x;
  cvt.u64.u32 %i, %thread;
  mad.wide.u32 %i, %block, 256, %i;
  mul.wide.u32 %stride, %blocks, 256;
  ld.param.u64 %base, [address];
  ld.param.u64 %count, [words];
  mov.u64 %at, pattern;
  and.b32 %thread, %thread, 15;
  mad.wide.u32 %at, %thread, 8, %at;
  ld.param.u64 %value, [%at];
next:
  setp.ge.u64 %done, %i, %count;
  @%done ret;
  mad.lo.u64 %at, %i, 8, %base;
  st.global.u64 [%at], %value;
  add.u64 %i, %i, %stride;
  bra next;
}
)";
constexpr uint64_t kFillBlockThreads = 256;
constexpr uint64_t kMaxFillBlocks = 2048;  // Fills the largest GPUs.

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

absl::Status DeviceTransfers::Fill(const hal::Fill& fill, StreamHandle stream) {
  const Driver& driver = gpu_.driver();
  const uint64_t count = fill.bytes / fill.pattern_bytes;
  switch (fill.pattern_bytes) {
    case 1:
      return CUDA_CALL(driver, cuMemsetD8Async, fill.address, PatternAs<uint8_t>(fill), count, stream);
    case 2:
      return CUDA_CALL(driver, cuMemsetD16Async, fill.address, PatternAs<uint16_t>(fill), count, stream);
    case 4:
      return CUDA_CALL(driver, cuMemsetD32Async, fill.address, PatternAs<uint32_t>(fill), count, stream);
    default:
      return FillWide(fill, stream);
  }
}

absl::Status DeviceTransfers::FillWide(const hal::Fill& fill, StreamHandle stream) {
  std::call_once(once_, [&] { fill_kernel_ = CudaKernel::Load(gpu_, "heddle_fill", {.image = kFillPtx}, 0); });
  RETURN_IF_ERROR(fill_kernel_.status());
  auto pattern = fill.pattern;
  for (size_t i = fill.pattern_bytes; i < pattern.size(); ++i) pattern[i] = pattern[i - fill.pattern_bytes];
  const uint64_t words = fill.bytes / sizeof(uint64_t);
  const uint64_t blocks = std::min(DivideRoundingUp(words, kFillBlockThreads), kMaxFillBlocks);
  return (*fill_kernel_)
      ->LaunchGrid({blocks, 1, 1}, {kFillBlockThreads, 1, 1}, 0, {&fill.address, &words, &pattern}, stream);
}

}  // namespace heddle::cuda
