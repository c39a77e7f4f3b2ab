#include "ocl_api/devices/cpu/transfers.h"

#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "ocl_api/devices/cpu/tuning.h"
#include "platform/base/arithmetic.h"
#include "platform/os/mapping.h"

namespace heddle::cpu {
namespace {

// Threads divide a run of bytes in pieces of this size, a multiple of every fill pattern.
constexpr uint64_t kPieceBytes = os::kPageBytes;
constexpr uint64_t kGrainPieces = 4 * kGrainNanoseconds * kCopyBytesPerNanosecond / kPieceBytes;
constexpr uint64_t kLineBytes = task::kCacheLineBytes;

std::byte* Pointer(uint64_t address) { return reinterpret_cast<std::byte*>(address); }

uint64_t BytesToNextLine(const std::byte* pointer) { return -reinterpret_cast<uintptr_t>(pointer) % kLineBytes; }

// Non-temporal stores of whole lines spare the read of the destination. The caller fences them.
void StreamBytes(std::byte* to, const std::byte* from, uint64_t bytes) {
  uint64_t done = std::min(bytes, BytesToNextLine(to));
  std::memcpy(to, from, done);
  for (; bytes - done >= kLineBytes; done += kLineBytes) {
    const auto* source = reinterpret_cast<const __m128i*>(from + done);
    auto* destination = reinterpret_cast<__m128i*>(to + done);
    for (size_t i = 0; i < kLineBytes / sizeof(__m128i); ++i) {
      _mm_stream_si128(destination + i, _mm_loadu_si128(source + i));
    }
  }
  std::memcpy(to + done, from + done, bytes - done);
}

// Calls body(offset, bytes) over a run of bytes.
template <typename Body>
void ForPieces(task::Pool& pool, uint64_t bytes, const Body& body) {
  pool.ParallelFor(DivideRoundingUp(bytes, kPieceBytes), kGrainPieces, [&](uint64_t first, uint64_t end) {
    body(first * kPieceBytes, std::min(end * kPieceBytes, bytes) - first * kPieceBytes);
  });
}

// Calls body(origin) for each row of a box.
template <typename Body>
void ForRows(task::Pool& pool, const Extent& extent, const Body& body) {
  const uint64_t grain = 4 * kGrainNanoseconds / Transfers::EstimateNanoseconds({extent[0], 1, 1});
  pool.ParallelFor(extent[1] * extent[2], grain, [&](uint64_t first, uint64_t end) {
    Extent origin = {0, first % extent[1], first / extent[1]};
    for (uint64_t i = first; i < end; ++i) {
      body(origin);
      if (++origin[1] == extent[1]) origin = {0, 0, origin[2] + 1};
    }
  });
}

}  // namespace

uint64_t Transfers::EstimateNanoseconds(const Extent& extent) {
  return (extent[0] / kCopyBytesPerNanosecond + kRowNanoseconds) * extent[1] * extent[2];
}

void Transfers::CopyBytes(std::byte* to, const std::byte* from, uint64_t bytes) const {
  if (to == from) return;  // A buffer that is read into the host memory that it uses.
  const bool bypass_caches = 2 * bytes > cache_bytes_;
  ForPieces(pool_, bytes, [&](uint64_t offset, uint64_t size) {
    if (bypass_caches) {
      StreamBytes(to + offset, from + offset, size);
      _mm_sfence();
    } else {
      std::memcpy(to + offset, from + offset, size);
    }
  });
}

void Transfers::Copy(const hal::Copy& copy) const {
  if (copy.IsDense()) {
    return CopyBytes(Pointer(copy.destination.address), Pointer(copy.source.address), Volume(copy.extent));
  }
  ForRows(pool_, copy.extent, [&](const Extent& row) {
    std::memmove(Pointer(copy.destination.At(row).address), Pointer(copy.source.At(row).address), copy.extent[0]);
  });
}

void Transfers::Fill(const hal::Fill& fill) const {
  const uint64_t bytes = Volume(fill.extent);
  alignas(kLineBytes) std::array<std::byte, kPieceBytes> piece;
  std::memcpy(piece.data(), fill.pattern.data(), fill.pattern_bytes);
  for (uint64_t filled = fill.pattern_bytes; filled < std::min(bytes, kPieceBytes); filled *= 2) {
    std::memcpy(piece.data() + filled, piece.data(), filled);
  }

  const bool bypass_caches = bytes > cache_bytes_;
  const auto fill_run = [&](const Extent& origin, uint64_t size) {
    std::byte* const to = Pointer(fill.destination.At(origin).address);
    for (uint64_t done = 0; done < size; done += kPieceBytes) {
      if (bypass_caches) {
        StreamBytes(to + done, piece.data(), std::min(kPieceBytes, size - done));
      } else {
        std::memcpy(to + done, piece.data(), std::min(kPieceBytes, size - done));
      }
    }
    if (bypass_caches) _mm_sfence();
  };
  if (fill.destination.IsDense(fill.extent)) {
    ForPieces(pool_, bytes, [&](uint64_t offset, uint64_t size) { fill_run({offset, 0, 0}, size); });
  } else {
    ForRows(pool_, fill.extent, [&](const Extent& row) { fill_run(row, fill.extent[0]); });
  }
}

}  // namespace heddle::cpu
