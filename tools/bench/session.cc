#include "tools/bench/session.h"

#include "absl/strings/str_cat.h"

namespace heddle::bench {

Session::Session(const cl::Device& device) : device_(device) {
  cl_int status = CL_SUCCESS;
  context_ = cl::Context(device, nullptr, nullptr, nullptr, &status);
  Check(status, "clCreateContext");
  queue_ = cl::CommandQueue(context_, device, 0, &status);
  Check(status, "clCreateCommandQueue");
}

void Session::Check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) Expect(false, absl::StrCat(call, " failed with OpenCL error ", status));
}

void Session::Expect(bool condition, const std::string& complaint) {
  if (!condition && ok()) failure_ = complaint;
}

cl::Kernel Session::BuildAfresh(const std::string& source) {
  cl::Program program(context_, source);
  if (program.build() != CL_SUCCESS) {
    Expect(false, "the kernel does not build: " + program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
  }
  std::vector<cl::Kernel> kernels;
  Check(program.createKernels(&kernels), "clCreateKernelsInProgram");
  return kernels.empty() ? cl::Kernel() : kernels.front();
}

cl::Kernel Session::Build(const std::string& source) {
  cl::Kernel& kernel = built_[source];
  if (kernel() == nullptr) kernel = BuildAfresh(source);
  return kernel;
}

cl::Buffer Session::Allocate(size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  Check(status, "clCreateBuffer");
  return buffer;
}

void Session::Launch(const cl::Kernel& kernel, size_t items) {
  Check(queue_.enqueueNDRangeKernel(kernel, cl::NullRange, items), "clEnqueueNDRangeKernel");
}

size_t Session::Time(benchmark::State& state, const std::function<void()>& enqueue) {
  const auto run = [&] {
    enqueue();
    Check(queue_.finish(), "clFinish");
  };
  run();
  size_t runs = 1;
  for (; ok() && state.KeepRunning(); ++runs) run();
  return runs;
}

}  // namespace heddle::bench
