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
  const uint64_t width = copy.extent[0];
  const uint64_t height = copy.extent[1];
  const uint64_t rows = height * copy.extent[2];
  if (copy.IsDense()) {
    return CopyBytes(Pointer(copy.destination.address), Pointer(copy.source.address), width * rows);
  }

  const uint64_t grain = 4 * kGrainNanoseconds / EstimateNanoseconds({width, 1, 1});
  pool_.ParallelFor(rows, grain, [&](uint64_t first, uint64_t end) {
    uint64_t y = first % height;
    uint64_t z = first / height;
    for (uint64_t i = first; i < end; ++i) {
      std::memmove(Pointer(copy.destination.At({0, y, z}).address), Pointer(copy.source.At({0, y, z}).address), width);
      if (++y == height) y = 0, ++z;
    }
  });
}

void Transfers::Fill(const hal::Fill& fill) const {
  alignas(kLineBytes) std::array<std::byte, kPieceBytes> piece;
  std::memcpy(piece.data(), fill.pattern.data(), fill.pattern_bytes);
  for (uint64_t filled = fill.pattern_bytes; filled < std::min(fill.bytes, kPieceBytes); filled *= 2) {
    std::memcpy(piece.data() + filled, piece.data(), filled);
  }

  const bool bypass_caches = fill.bytes > cache_bytes_;
  ForPieces(pool_, fill.bytes, [&](uint64_t offset, uint64_t size) {
    for (uint64_t done = 0; done < size; done += kPieceBytes) {
      std::byte* const to = Pointer(fill.address + offset + done);
      if (bypass_caches) {
        StreamBytes(to, piece.data(), std::min(kPieceBytes, size - done));
      } else {
        std::memcpy(to, piece.data(), std::min(kPieceBytes, size - done));
      }
    }
    if (bypass_caches) _mm_sfence();
  });
}

}  // namespace heddle::cpu
