#pragma once

#include <CL/opencl.hpp>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "tools/bench/benchmark.h"
#include "tools/bench/numbers.h"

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
  // Leaves the benchmark out on this device, which is no failure.
  void Skip(const std::string& reason) { status_.Update(absl::UnimplementedError(reason)); }
  bool ok() const { return status_.ok(); }
  // Unimplemented if the benchmark was skipped.
  absl::Status TakeStatus() { return std::exchange(status_, absl::OkStatus()); }

  std::vector<cl::Kernel> BuildKernels(cl::Program program, const std::string& options);
  // The source has one kernel, and is skipped unless the preprocessor finds `requirement` true.
  cl::Kernel Build(const std::string& source, const std::string& requirement = "1", const std::string& options = "");

  cl::Buffer Allocate(size_t bytes);
  cl::Buffer Upload(std::string_view bytes);
  std::string Download(const cl::Buffer& buffer);

  // A side of 0 is one that this type of image lacks. Image2D serves as the handle for every type.
  cl::Image2D UploadImage(cl_mem_object_type type, cl_image_format format, cl::array<size_t, 3> sides,
                          std::string_view texels);
  std::string DownloadImage(const cl::Image& image, const cl::array<size_t, 3>& sides);

  // Returns a function that launches the kernel with these arguments, which it keeps alive.
  template <typename... Arguments>
  std::function<void()> Bind(cl::Kernel kernel, const cl::NDRange& global, const cl::NDRange& local,
                             const Arguments&... arguments) {
    cl_uint index = 0;
    (Check(kernel.setArg(index++, arguments), "clSetKernelArg"), ...);
    return [=, this, alive = std::tuple(arguments...)] {
      Check(queue_.enqueueNDRangeKernel(kernel, cl::NullRange, global, local), "clEnqueueNDRangeKernel");
    };
  }

  // `array` has to repeat `wanted`. A value may be off by `tolerance` times its size, or times `floor` if that is more.
  void ExpectNumbers(const NumberType& type, std::string_view array, const std::vector<Number>& wanted,
                     Number tolerance = 0, Number floor = 0);

 private:
  absl::Status status_;
  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
};

// The preprocessor's condition for a device to have the type.
const char* RequirementFor(const NumberType& type);

}  // namespace heddle::bench
