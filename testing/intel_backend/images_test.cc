// Images that the hardware takes, beside those that it leaves to software. The device suite has the rest.

#include <cstring>

#include "absl/strings/str_format.h"
#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

class Surfaces : public DeviceTest {
 protected:
  // A 2D image over the buffer, of `width` by `height` texels.
  cl_mem MakeImage(cl_image_format format, size_t width, cl_mem buffer, size_t height = 1) {
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height};
    shape.buffer = buffer;
    return Create(clCreateImage, context, 0, &format, &shape, nullptr);
  }

  // Copies `rows` rows of one element for each lane, from byte (4, 1) to byte (8, 2), adding the lane to each.
  template <typename Element>
  void CheckBlocks(const char* type, const char* suffix, int rows, size_t lanes, size_t width) {
    constexpr size_t kHeight = 20;
    const cl_kernel kernel = BuildKernel(absl::Substitute(R"(
        __attribute__((intel_reqd_sub_group_size($0))) kernel void k(image2d_t in, write_only image2d_t out) {
          intel_sub_group_block_write$1(out, (int2)(8, 2),
                                        intel_sub_group_block_read$1(in, (int2)(4, 1)) + ($2)get_local_id(0));
        })",
                                                          lanes, suffix, type));
    Ints words = Iota(width * kHeight);
    for (int& word : words) word = static_cast<int>(word * 0x9e3779b1U);
    Ints expected(words.size());
    for (size_t i = 0; i < rows * lanes; ++i) {
      const size_t byte = i / lanes * width * 4 + i % lanes * sizeof(Element);
      Element element;
      std::memcpy(&element, reinterpret_cast<char*>(&words[width + 1]) + byte, sizeof element);
      element += i % lanes;
      std::memcpy(reinterpret_cast<char*>(&expected[2 * width + 2]) + byte, &element, sizeof element);
    }
    const cl_mem out = Upload(Ints(words.size()));
    SetArguments(kernel, MakeImage(kWords, width, Upload(words), kHeight), MakeImage(kWords, width, out, kHeight));
    ASSERT_CL(Launch(kernel, {lanes}, {lanes}));
    EXPECT_EQ(Download(out), expected) << suffix << " with " << lanes << " lanes and width " << width;
  }

  static constexpr cl_image_format kWords = {CL_R, CL_UNSIGNED_INT32};
};

TEST_F(Surfaces, BlocksMoveAtEveryWidthAndPitch) {
  constexpr size_t kAligned = 80;
  for (const size_t lanes : QueryArray<size_t>(clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL)) {
    CheckBlocks<cl_uint>("uint", "", 1, lanes, kAligned);
    CheckBlocks<cl_uint>("uint", "8", 8, lanes, kAligned);
    CheckBlocks<cl_uchar>("uchar", "_uc16", 16, lanes, kAligned);
    CheckBlocks<cl_ushort>("ushort", "_us2", 2, lanes, kAligned);
    CheckBlocks<cl_ulong>("ulong", "_ul4", 4, lanes, kAligned);
  }
  CheckBlocks<cl_uint>("uint", "2", 2, 8, kAligned + 1);
}

TEST_F(Surfaces, OneLaunchMixesHardwareAndSoftware) {
  const cl_kernel kernel = BuildKernel(R"(
      kernel void k(image2d_t a, image2d_t b, write_only image2d_t out) {
        const int2 at = (int2)(get_global_id(0), 0);
        write_imageui(out, at, read_imageui(a, at) + read_imageui(b, at));
      })");
  const cl_image_format plain = {CL_RGBA, CL_UNSIGNED_INT8};
  const cl_image_format reversed = {CL_ABGR, CL_UNSIGNED_INT8};
  const cl_mem in = Upload(Ints(40, 0x01020408));
  const cl_mem out = Upload(Ints(40));
  const auto run = [&](cl_image_format a, cl_image_format b, cl_image_format sum) {
    SetArguments(kernel, MakeImage(a, 40, in), MakeImage(b, 40, in), MakeImage(sum, 40, out));
    EXPECT_CL(Launch(kernel, {40}));
    return Download(out);
  };
  EXPECT_EQ(run(plain, plain, plain), Ints(40, 0x02040810));
  EXPECT_EQ(run(plain, reversed, plain), Ints(40, 0x09060609));
  EXPECT_EQ(run(plain, plain, reversed), Ints(40, 0x10080402));
}

TEST_F(Surfaces, SamplersBeyondTheHardwaresTableWorkToo) {
  constexpr int kSamplers = 20;
  std::string parameters;
  std::string reads;
  for (int i = 0; i < kSamplers; ++i) {
    absl::StrAppendFormat(&parameters, ", sampler_t s%d", i);
    absl::StrAppendFormat(&reads, "out[%d] = read_imageui(image, s%d, (int2)(-1, 0)).x;", i, i);
  }
  const cl_kernel kernel =
      BuildKernel("kernel void k(image2d_t image, global int* out" + parameters + ") {" + reads + "}");
  const cl_mem out = Upload(Ints(kSamplers, -1));
  SetArguments(kernel, MakeImage(kWords, 2, Upload({7, 8})), out);
  Ints expected;
  for (int i = 0; i < kSamplers; ++i) {
    const cl_addressing_mode mode = i % 3 == 0 ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE;
    const cl_sampler sampler = Create(clCreateSampler, context, CL_FALSE, mode, CL_FILTER_NEAREST);
    EXPECT_CL(clSetKernelArg(kernel, 2 + i, sizeof(cl_sampler), &sampler));
    expected.push_back(mode == CL_ADDRESS_CLAMP ? 0 : 7);
  }
  ASSERT_CL(Launch(kernel, {1}));
  EXPECT_EQ(Download(out), expected);
}

}  // namespace
}  // namespace heddle
