#pragma once

#include <CL/opencl.hpp>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "benchmark/benchmark.h"

namespace heddle::bench {

// A context and a queue on the device under test. The first failure sticks, so a benchmark reads as straight-line
// code and is reported as failed at its end.
class Session {
 public:
  explicit Session(const cl::Device& device);

  const cl::Device& device() const { return device_; }
  const cl::Context& context() const { return context_; }
  cl::CommandQueue& queue() { return queue_; }

  void Check(cl_int status, const char* call);
  void Expect(bool condition, const std::string& complaint);
  bool ok() const { return failure_.empty(); }
  std::string TakeFailure() { return std::exchange(failure_, ""); }

  // The source has one kernel. A source that was built before is reused, with whatever the driver has learnt about it.
  cl::Kernel Build(const std::string& source);
  cl::Kernel BuildAfresh(const std::string& source);

  cl::Buffer Allocate(size_t bytes);

  template <typename T>
  cl::Buffer Upload(const std::vector<T>& values) {
    cl::Buffer buffer = Allocate(values.size() * sizeof(T));
    Check(queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data()), "write");
    return buffer;
  }

  template <typename T>
  std::vector<T> Download(const cl::Buffer& buffer, size_t count) {
    std::vector<T> values(count);
    Check(queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(T), values.data()), "read");
    return values;
  }

  template <typename... Arguments>
  void SetArguments(cl::Kernel& kernel, const Arguments&... arguments) {
    cl_uint index = 0;
    (Check(kernel.setArg(index++, arguments), "clSetKernelArg"), ...);
  }

  void Launch(const cl::Kernel& kernel, size_t items);

  // Times `enqueue` together with a clFinish, after one run to warm up. Returns how often it ran.
  size_t Time(benchmark::State& state, const std::function<void()>& enqueue);

 private:
  std::string failure_;
  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  std::map<std::string, cl::Kernel> built_;
};

struct Benchmark {
  std::string name;
  std::function<void(Session&, benchmark::State&)> run;
};

void AddKernelBenchmarks(const cl::Device& device, std::vector<Benchmark>& benchmarks);
void AddBuiltinBenchmarks(std::vector<Benchmark>& benchmarks);
void AddHostCallBenchmarks(std::vector<Benchmark>& benchmarks);

}  // namespace heddle::bench
