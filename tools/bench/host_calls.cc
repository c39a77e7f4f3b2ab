// What a host program pays outside its kernels: transfers, launches and builds.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tools/bench/session.h"

namespace heddle::bench {
namespace {

constexpr size_t kCounters = 64;
constexpr char kIncrement[] = "kernel void $0(global uint* counters) { ++counters[get_global_id(0)]; }";

// A transfer has to leave `sent` in the destination, on the host or the device.
struct Transfer {
  Transfer(Session& session, size_t size) : bytes(size), sent(size / sizeof(uint32_t)), received(sent.size()) {
    std::iota(sent.begin(), sent.end(), 1);
    source = session.Upload(sent);
    destination = session.Upload(received);
  }

  size_t bytes;
  std::vector<uint32_t> sent;
  std::vector<uint32_t> received;
  cl::Buffer source;
  cl::Buffer destination;
};

struct TransferKind {
  const char* name;
  bool ends_on_host;
  cl_int (*enqueue)(cl::CommandQueue&, Transfer&);
};

constexpr uint32_t kFillValue = 0x01020304;

cl_int Fill(cl::CommandQueue& queue, Transfer& t) {
  return queue.enqueueFillBuffer(t.destination, kFillValue, 0, t.bytes);
}

cl_int MapAndRead(cl::CommandQueue& queue, Transfer& t) {
  cl_int status = CL_SUCCESS;
  void* mapped = queue.enqueueMapBuffer(t.source, CL_TRUE, CL_MAP_READ, 0, t.bytes, nullptr, nullptr, &status);
  if (status != CL_SUCCESS) return status;
  std::copy_n(static_cast<const uint32_t*>(mapped), t.received.size(), t.received.begin());
  return queue.enqueueUnmapMemObject(t.source, mapped);
}

constexpr TransferKind kTransfers[] = {
    {"write", false,
     [](cl::CommandQueue& q, Transfer& t) {
       return q.enqueueWriteBuffer(t.destination, CL_TRUE, 0, t.bytes, t.sent.data());
     }},
    {"read", true,
     [](cl::CommandQueue& q, Transfer& t) {
       return q.enqueueReadBuffer(t.source, CL_TRUE, 0, t.bytes, t.received.data());
     }},
    {"copy", false,
     [](cl::CommandQueue& q, Transfer& t) { return q.enqueueCopyBuffer(t.source, t.destination, 0, 0, t.bytes); }},
    {"fill", false, Fill},
    {"map_and_read", true, MapAndRead},
};

void TimeTransfer(Session& session, benchmark::State& state, const TransferKind& kind, size_t bytes) {
  Transfer transfer(session, bytes);
  if (kind.enqueue == Fill) std::ranges::fill(transfer.sent, kFillValue);
  session.Time(state, [&] { session.Check(kind.enqueue(session.queue(), transfer), kind.name); });
  if (!kind.ends_on_host) transfer.received = session.Download<uint32_t>(transfer.destination, transfer.sent.size());
  session.Expect(transfer.received == transfer.sent, "the bytes that arrived are wrong");
  state.SetBytesProcessed(state.iterations() * bytes);
}

void ExpectCounts(Session& session, const cl::Buffer& counters, uint32_t launches) {
  session.Expect(session.Download<uint32_t>(counters, kCounters) == std::vector<uint32_t>(kCounters, launches),
                 "not every launch ran exactly once");
}

void TimeLaunches(Session& session, benchmark::State& state, size_t batch) {
  const cl::Buffer counters = session.Upload(std::vector<uint32_t>(kCounters));
  cl::Kernel kernel = session.Build(absl::Substitute(kIncrement, "increment"));
  session.SetArguments(kernel, counters);
  const size_t batches = session.Time(state, [&] {
    for (size_t i = 0; i < batch; ++i) session.Launch(kernel, kCounters);
  });
  ExpectCounts(session, counters, batches * batch);
  state.SetItemsProcessed(state.iterations() * batch);
}

// From source to first result, since drivers differ in how much they put off until the launch.
void TimeBuilds(Session& session, benchmark::State& state, bool defeats_caches) {
  const cl::Buffer counters = session.Upload(std::vector<uint32_t>(kCounters));
  std::random_device random;
  const size_t builds = session.Time(state, [&] {
    const std::string name = defeats_caches ? absl::StrCat("k", random(), "_", random()) : "repeated";
    cl::Kernel kernel = session.BuildAfresh(absl::Substitute(kIncrement, name));
    session.SetArguments(kernel, counters);
    session.Launch(kernel, kCounters);
  });
  ExpectCounts(session, counters, builds);
}

}  // namespace

void AddHostCallBenchmarks(std::vector<Benchmark>& benchmarks) {
  for (const TransferKind& kind : kTransfers) {
    for (const size_t kibibytes : {4, 1024, 65536}) {
      benchmarks.push_back(
          {absl::StrCat("transfer/", kind.name, "/", kibibytes, "KiB"),
           [=](Session& s, benchmark::State& state) { TimeTransfer(s, state, kind, kibibytes << 10); }});
    }
  }
  benchmarks.push_back({"launch/and_finish", [](Session& s, benchmark::State& state) { TimeLaunches(s, state, 1); }});
  benchmarks.push_back(
      {"launch/batch_of_1000", [](Session& s, benchmark::State& state) { TimeLaunches(s, state, 1000); }});
  benchmarks.push_back({"build/new_source", [](Session& s, benchmark::State& state) { TimeBuilds(s, state, true); }});
  benchmarks.push_back({"build/same_source", [](Session& s, benchmark::State& state) { TimeBuilds(s, state, false); }});
}

}  // namespace heddle::bench
