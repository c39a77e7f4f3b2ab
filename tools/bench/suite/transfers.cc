// Moving bytes between the host, buffers and images.

#include <cmath>
#include <cstring>
#include <memory>
#include <optional>

#include "absl/strings/str_cat.h"
#include "tools/bench/session.h"
#include "tools/bench/suite/suite.h"

namespace heddle::bench {
namespace {

enum class Place { kHost, kBuffer, kImage };
using enum Place;

constexpr cl_uint kFillValue = 0x04030201;
constexpr size_t kTexelBytes = 4;

// One end of a transfer: a square of texels, in one of the three places.
struct End {
  End(Session& session, Place place, std::string contents, size_t side) : host(std::move(contents)) {
    if (place == kBuffer) buffer = session.Upload(host);
    if (place == kImage) {
      image = session.UploadImage(CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_UNSIGNED_INT8}, {side, side, 0}, host);
    }
  }

  std::string host;
  cl::Buffer buffer;
  cl::Image2D image;
};

struct Transfer {
  cl::array<size_t, 3> region() const { return {side, side, 1}; }
  size_t pitch() const { return side * kTexelBytes; }

  Session& session;
  cl::CommandQueue& queue;
  size_t side;
  size_t bytes;
  End from;
  End to;
};

// As two rectangles side by side, so that no driver can treat them as one run of bytes.
template <typename Move>
cl_int InHalves(Transfer& t, const Move& move) {
  const cl::array<size_t, 3> half = {t.pitch() / 2, t.side, 1};
  const cl_int status = move({}, half);
  return status != CL_SUCCESS ? status : move({half[0], 0, 0}, half);
}

using Triple = const cl::array<size_t, 3>&;

cl_int WriteRect(Transfer& t) {
  return InHalves(t, [&](Triple at, Triple size) {
    return t.queue.enqueueWriteBufferRect(t.to.buffer, CL_TRUE, at, at, size, t.pitch(), 0, t.pitch(), 0,
                                          t.from.host.data());
  });
}

cl_int ReadRect(Transfer& t) {
  return InHalves(t, [&](Triple at, Triple size) {
    return t.queue.enqueueReadBufferRect(t.from.buffer, CL_TRUE, at, at, size, t.pitch(), 0, t.pitch(), 0,
                                         t.to.host.data());
  });
}

cl_int CopyRect(Transfer& t) {
  return InHalves(t, [&](Triple at, Triple size) {
    return t.queue.enqueueCopyBufferRect(t.from.buffer, t.to.buffer, at, at, size, t.pitch(), 0, t.pitch(), 0);
  });
}

cl_int MapAndRead(Transfer& t) {
  cl_int status = CL_SUCCESS;
  void* mapped = t.queue.enqueueMapBuffer(t.from.buffer, CL_TRUE, CL_MAP_READ, 0, t.bytes, nullptr, nullptr, &status);
  if (status != CL_SUCCESS) return status;
  std::memcpy(t.to.host.data(), mapped, t.bytes);
  return t.queue.enqueueUnmapMemObject(t.from.buffer, mapped);
}

cl_int MapAndWrite(Transfer& t) {
  cl_int status = CL_SUCCESS;
  void* mapped = t.queue.enqueueMapBuffer(t.to.buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, t.bytes, nullptr,
                                          nullptr, &status);
  if (status != CL_SUCCESS) return status;
  std::memcpy(mapped, t.from.host.data(), t.bytes);
  return t.queue.enqueueUnmapMemObject(t.to.buffer, mapped);
}

cl_int MapImageAndRead(Transfer& t) {
  cl_int status = CL_SUCCESS;
  size_t pitch = 0;
  void* mapped = t.queue.enqueueMapImage(t.from.image, CL_TRUE, CL_MAP_READ, {}, t.region(), &pitch, nullptr, nullptr,
                                         nullptr, &status);
  if (status != CL_SUCCESS) return status;
  for (size_t y = 0; y < t.side; ++y) {
    std::memcpy(&t.to.host[y * t.pitch()], static_cast<const char*>(mapped) + y * pitch, t.pitch());
  }
  return t.queue.enqueueUnmapMemObject(t.from.image, mapped);
}

cl_int NewBuffer(Transfer& t) {
  cl_int status = CL_SUCCESS;
  t.to.buffer = cl::Buffer();
  t.to.buffer = cl::Buffer(t.session.context(), CL_MEM_COPY_HOST_PTR, t.bytes, t.from.host.data(), &status);
  return status != CL_SUCCESS ? status : t.queue.enqueueMigrateMemObjects({t.to.buffer}, 0);
}

struct TransferKind {
  const char* name;
  std::optional<Place> from;  // None for a fill.
  Place to;
  cl_int (*enqueue)(Transfer&);
};

constexpr TransferKind kTransfers[] = {
    {"write", kHost, kBuffer,
     [](Transfer& t) { return t.queue.enqueueWriteBuffer(t.to.buffer, CL_TRUE, 0, t.bytes, t.from.host.data()); }},
    {"read", kBuffer, kHost,
     [](Transfer& t) { return t.queue.enqueueReadBuffer(t.from.buffer, CL_TRUE, 0, t.bytes, t.to.host.data()); }},
    {"copy", kBuffer, kBuffer,
     [](Transfer& t) { return t.queue.enqueueCopyBuffer(t.from.buffer, t.to.buffer, 0, 0, t.bytes); }},
    {"fill", {}, kBuffer, [](Transfer& t) { return t.queue.enqueueFillBuffer(t.to.buffer, kFillValue, 0, t.bytes); }},
    {"map_and_read", kBuffer, kHost, MapAndRead},
    {"map_and_write", kHost, kBuffer, MapAndWrite},
    {"new_buffer", kHost, kBuffer, NewBuffer},
    {"write_rect", kHost, kBuffer, WriteRect},
    {"read_rect", kBuffer, kHost, ReadRect},
    {"copy_rect", kBuffer, kBuffer, CopyRect},
    {"write_image", kHost, kImage,
     [](Transfer& t) {
       return t.queue.enqueueWriteImage(t.to.image, CL_TRUE, {}, t.region(), 0, 0, t.from.host.data());
     }},
    {"read_image", kImage, kHost,
     [](Transfer& t) {
       return t.queue.enqueueReadImage(t.from.image, CL_TRUE, {}, t.region(), 0, 0, t.to.host.data());
     }},
    {"copy_image", kImage, kImage,
     [](Transfer& t) { return t.queue.enqueueCopyImage(t.from.image, t.to.image, {}, {}, t.region()); }},
    {"fill_image",
     {},
     kImage,
     [](Transfer& t) { return t.queue.enqueueFillImage(t.to.image, cl_uint4{{1, 2, 3, 4}}, {}, t.region()); }},
    {"map_image_and_read", kImage, kHost, MapImageAndRead},
    {"buffer_to_image", kBuffer, kImage,
     [](Transfer& t) { return t.queue.enqueueCopyBufferToImage(t.from.buffer, t.to.image, 0, {}, t.region()); }},
    {"image_to_buffer", kImage, kBuffer,
     [](Transfer& t) { return t.queue.enqueueCopyImageToBuffer(t.from.image, t.to.buffer, {}, t.region(), 0); }},
};

void CheckArrival(const TransferKind& kind, Transfer& t) {
  if (kind.to == kBuffer) t.to.host = t.session.Download(t.to.buffer);
  if (kind.to == kImage) t.to.host = t.session.DownloadImage(t.to.image, t.region());
  t.session.Expect(t.to.host == t.from.host, "the bytes that arrived are wrong");
}

Workload Move(Session& session, const TransferKind& kind, size_t bytes) {
  const size_t side = std::sqrt(bytes / kTexelBytes);
  const std::string pattern =
      kind.from ? kUint.Random(4093, 0, kUint.highest, 1) : Repeat(kUint.Pack({kFillValue}), 4096);
  const auto transfer = std::make_shared<Transfer>(
      session, session.queue(), side, bytes, End(session, kind.from.value_or(kHost), Repeat(pattern, bytes), side),
      End(session, kind.to, std::string(bytes, 0), side));
  return {.work = {.bytes = bytes},
          .enqueue = [&kind, transfer] { transfer->session.Check(kind.enqueue(*transfer), kind.name); },
          .check = [&kind, transfer] { CheckArrival(kind, *transfer); }};
}

}  // namespace

void AddTransferBenchmarks(std::vector<Benchmark>& benchmarks) {
  for (const TransferKind& kind : kTransfers) {
    for (const size_t kibibytes : {4, 1024, 65536}) {
      benchmarks.push_back({absl::StrCat("transfer/", kind.name, "/", kibibytes, "KiB"),
                            [&kind, kibibytes](Session& session) { return Move(session, kind, kibibytes << 10); }});
    }
  }
}

}  // namespace heddle::bench
