// What heddle-bench and its workers say to each other. A worker starts by listing its devices, and then answers each
// request.
#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "isa_backend/abi/record_stream.h"
#include "tools/bench/benchmark.h"
#include "tools/bench/results.h"

namespace heddle::bench {

// A worker is heddle-bench with this before its arguments and a socket as this descriptor.
inline constexpr char kWorkerOption[] = "--worker";
inline constexpr int kWorkerSocket = 3;

// The benchmark is prepared and warmed up first, unless it was the last one.
struct Request {
  uint32_t device = 0;
  std::string benchmark;
  uint64_t runs = 0;
  bool checks = false;
};

struct Reply {
  absl::StatusCode code = absl::StatusCode::kOk;
  std::string message;
  uint64_t picoseconds = 0;  // The median for one run.
  Work work;
  std::vector<Output> outputs;
};

// These two return false once the other side has gone.
template <typename Message>
bool Send(int socket, const Message& message) {
  RecordWriter writer;
  writer.Put(message);
  const uint64_t size = writer.bytes().size();
  for (std::string_view rest :
       {std::string_view(reinterpret_cast<const char*>(&size), sizeof size), {writer.bytes()}}) {
    for (ssize_t sent = 0; !rest.empty(); rest.remove_prefix(sent)) {
      if (sent = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL); sent < 0) return false;
    }
  }
  return true;
}

template <typename Message>
bool Receive(int socket, Message& message) {
  uint64_t size = 0;
  if (recv(socket, &size, sizeof size, MSG_WAITALL) != sizeof size) return false;
  std::string bytes(size, 0);
  for (ssize_t received = 0; size > 0; size -= received) {
    if (received = recv(socket, &bytes[bytes.size() - size], size, 0); received <= 0) return false;
  }
  message = {};
  return RecordReader(bytes).Get(message);
}

}  // namespace heddle::bench

namespace heddle {

template <>
struct Fields<bench::DeviceInfo> {
  static auto Of(auto& d) { return std::tie(d.platform, d.platform_version, d.kind, d.name, d.driver_version); }
};

template <>
struct Fields<bench::Work> {
  static auto Of(auto& w) { return std::tie(w.items, w.bytes, w.operations); }
};

template <>
struct Fields<bench::Output> {
  static auto Of(auto& o) { return std::tie(o.argument, o.number_type, o.bytes); }
};

template <>
struct Fields<bench::Request> {
  static auto Of(auto& r) { return std::tie(r.device, r.benchmark, r.runs, r.checks); }
};

template <>
struct Fields<bench::Reply> {
  static auto Of(auto& r) { return std::tie(r.code, r.message, r.picoseconds, r.work, r.outputs); }
};

}  // namespace heddle
