#include "tools/bench/session.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/substitute.h"

namespace heddle::bench {
namespace {

constexpr char kGuardedSource[] = R"(
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#if $0
$1
#else
kernel void not_offered() {}
#endif
)";

cl::array<size_t, 3> WholeRegion(cl::array<size_t, 3> sides) {
  std::ranges::replace(sides, 0, 1);
  return sides;
}

}  // namespace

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
  if (!condition) status_.Update(absl::InternalError(complaint));
}

std::vector<cl::Kernel> Session::BuildKernels(cl::Program program, const std::string& options) {
  if (const cl_int status = program.build(options.c_str()); status != CL_SUCCESS) {
    Expect(false, absl::StrCat("the build failed with OpenCL error ", status, "\n",
                               program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
  }
  std::vector<cl::Kernel> kernels;
  Check(program.createKernels(&kernels), "clCreateKernelsInProgram");
  return kernels;
}

cl::Kernel Session::Build(const std::string& source, const std::string& requirement, const std::string& options) {
  const std::vector<cl::Kernel> kernels =
      BuildKernels(cl::Program(context_, absl::Substitute(kGuardedSource, requirement, source)), options);
  if (kernels.empty()) return {};
  if (kernels.front().getInfo<CL_KERNEL_FUNCTION_NAME>() == "not_offered") Skip("needs " + requirement);
  return kernels.front();
}

cl::Buffer Session::Allocate(size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  Check(status, "clCreateBuffer");
  return buffer;
}

cl::Buffer Session::Upload(std::string_view bytes) {
  cl::Buffer buffer = Allocate(bytes.size());
  Check(queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data()), "clEnqueueWriteBuffer");
  return buffer;
}

std::string Session::Download(const cl::Buffer& buffer) {
  if (!ok()) return "";
  std::string bytes(buffer.getInfo<CL_MEM_SIZE>(), 0);
  Check(queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data()), "clEnqueueReadBuffer");
  return bytes;
}

cl::Image2D Session::UploadImage(cl_mem_object_type type, cl_image_format format, cl::array<size_t, 3> sides,
                                 std::string_view texels) {
  cl_image_desc shape = {.image_type = type, .image_width = sides[0], .image_height = sides[1]};
  (type == CL_MEM_OBJECT_IMAGE3D ? shape.image_depth : shape.image_array_size) = sides[2];
  if (device_.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) Skip("needs images");
  cl_int status = CL_SUCCESS;
  cl::Image2D image(clCreateImage(context_(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format, &shape,
                                  const_cast<char*>(texels.data()), &status));
  if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED) Skip("needs this image format");
  Check(status, "clCreateImage");
  return image;
}

std::string Session::DownloadImage(const cl::Image& image, const cl::array<size_t, 3>& sides) {
  if (!ok()) return "";
  const cl::array<size_t, 3> region = WholeRegion(sides);
  std::string texels(region[0] * region[1] * region[2] * image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>(), 0);
  Check(queue_.enqueueReadImage(image, CL_TRUE, {}, region, 0, 0, texels.data()), "clEnqueueReadImage");
  return texels;
}

void Session::ExpectNumbers(const NumberType& type, std::string_view array, const std::vector<Number>& wanted,
                            Number tolerance, Number floor) {
  const size_t period = wanted.size() * type.size;
  for (size_t start = 0; start < array.size() && ok(); start += period) {
    const std::string_view part = array.substr(start, period);
    if (start > 0 && array.starts_with(part)) continue;
    for (size_t i = 0; i < part.size() / type.size && ok(); ++i) {
      const Number value = type.Load(part, i);
      if (value == wanted[i] || std::abs(value - wanted[i]) <= tolerance * std::max(std::abs(wanted[i]), floor))
        continue;
      Expect(false, absl::StrFormat("result %d is %.20g, not %.20g", start / type.size + i, value, wanted[i]));
    }
  }
}

const char* RequirementFor(const NumberType& type) {
  return &type == &kHalf ? "defined(cl_khr_fp16)" : &type == &kDouble ? "defined(cl_khr_fp64)" : "1";
}

}  // namespace heddle::bench
