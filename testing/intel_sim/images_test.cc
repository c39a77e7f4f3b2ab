#include <array>
#include <cmath>

#include "testing/intel_sim/intel_driver.h"

namespace heddle {
namespace {

using testing::ElementsAreArray;
using testing::FloatNear;
using testing::Pointwise;

class Images : public IntelDriver {
 protected:
  cl_mem Image(cl_image_format format, cl_image_desc shape, const void* texels) {
    const cl_mem_flags flags = texels ? CL_MEM_COPY_HOST_PTR : 0;
    return Create(clCreateImage, context, flags, &format, &shape, const_cast<void*>(texels));
  }

  template <typename T>
  std::vector<T> Texels(cl_mem image, const Sizes& region, size_t count) {
    std::vector<T> values(count);
    EXPECT_CL(
        clEnqueueReadImage(queue, image, CL_TRUE, Sizes(3).data(), region.data(), 0, 0, values.data(), 0, {}, {}));
    return values;
  }
};

// The sizes span several tiles, and are multiples of nothing.
TEST_F(Images, EveryKindIsReadAndWrittenWhereTheDriverPutsIt) {
  const cl_program program = Build(R"(
      #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
      #define COPY(kind, swizzle) kernel void copy_##kind(read_only image##kind##_t in, write_only image##kind##_t out) { \
        int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); \
        write_imagei(out, at.swizzle, read_imagei(in, at.swizzle) + at.x + 100 * at.y + 10000 * at.z); }
      COPY(1d, x) COPY(1d_array, xy) COPY(2d, xy) COPY(2d_array, xyzw) COPY(3d, xyzw))");
  const std::tuple<const char*, cl_image_desc, Sizes> kCases[] = {
      {"copy_1d", {CL_MEM_OBJECT_IMAGE1D, 75}, {75, 1, 1}},
      {"copy_1d_array", {CL_MEM_OBJECT_IMAGE1D_ARRAY, 75, 0, 0, 3}, {75, 3, 1}},
      {"copy_2d", {CL_MEM_OBJECT_IMAGE2D, 75, 37}, {75, 37, 1}},
      {"copy_2d_array", {CL_MEM_OBJECT_IMAGE2D_ARRAY, 75, 37, 0, 3}, {75, 37, 3}},
      {"copy_3d", {CL_MEM_OBJECT_IMAGE3D, 75, 37, 3}, {75, 37, 3}},
  };
  for (const auto& [name, shape, size] : kCases) {
    Ints values = Iota(size[0] * size[1] * size[2]);
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    const cl_mem out = Image(format, shape, nullptr);
    const cl_kernel kernel = Create(clCreateKernel, program, name);
    SetArguments(kernel, Image(format, shape, values.data()), out);
    ASSERT_CL(Launch(kernel, size));
    for (int& i : values) i += i % size[0] + 100 * (i / size[0] % size[1]) + 10000 * (i / size[0] / size[1]);
    EXPECT_EQ(Texels<int>(out, size, values.size()), values) << name;
  }
}

TEST_F(Images, FormatsConvertBothWays) {
  const cl_kernel kernel =
      BuildKernel(R"(kernel void k(read_only image2d_t in, write_only image2d_t out, global float4* x) {
      write_imagef(out, (int2)0, *x = read_imagef(in, (int2)0)); })");
  const std::tuple<cl_image_format, std::vector<uint8_t>, std::array<float, 4>> kCases[] = {
      {{CL_RGBA, CL_UNORM_INT8}, {0, 51, 102, 255}, {0, 0.2, 0.4, 1}},
      {{CL_BGRA, CL_UNORM_INT8}, {0, 51, 102, 255}, {0.4, 0.2, 0, 1}},
      {{CL_RG, CL_SNORM_INT8}, {0x81, 0x7f}, {-1, 1, 0, 1}},
      {{CL_RG, CL_HALF_FLOAT}, {0, 0x38, 0, 0xc0}, {0.5, -2, 0, 1}},
      {{CL_R, CL_UNORM_INT16}, {0x33, 0x33}, {0.2, 0, 0, 1}},
      {{CL_A, CL_UNORM_INT8}, {51}, {0, 0, 0, 0.2}},
  };
  for (const auto& [format, bytes, color] : kCases) {
    SCOPED_TRACE(testing::Message() << std::hex << format.image_channel_order << " " << format.image_channel_data_type);
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 1, 1};
    const cl_mem out = Image(format, shape, nullptr), read = BufferOf(std::vector<float>(4));
    SetArguments(kernel, Image(format, shape, bytes.data()), out, read);
    ASSERT_CL(Launch(kernel, {1}));
    EXPECT_THAT(Contents<float>(read), Pointwise(FloatNear(1e-6), color));
    EXPECT_EQ(Texels<uint8_t>(out, {1, 1, 1}, bytes.size()), bytes);
  }
}

TEST_F(Images, SamplersAddressAndFilter) {
  const cl_kernel kernel = BuildKernel(R"(kernel void k(read_only image2d_t in, sampler_t s, global float* x) {
      x[get_global_id(0)] = read_imagef(in, s, (float2)(x[get_global_id(0)], 0.5f)).x; })");
  const float texels[] = {10, 20, 30, 40};
  const cl_mem image = Image({CL_R, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE2D, 4, 1}, texels);
  const std::tuple<cl_addressing_mode, cl_filter_mode, std::array<float, 4>> kCases[] = {
      {CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, {10, 10, 20, 40}},
      {CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, {0, 10, 20, 0}},
      {CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, {30, 10, 20, 20}},
      {CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, {20, 10, 20, 30}},
      {CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, {10, 10, 22.5, 40}},
      {CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, {0, 7.5, 22.5, 0}},
      {CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, {30, 17.5, 22.5, 20}},
  };
  for (const auto& [addressing, filter, expected] : kCases) {
    cl_int error = CL_SUCCESS;
    const cl_sampler sampler = clCreateSampler(context, /*normalized_coords=*/CL_TRUE, addressing, filter, &error);
    const cl_mem values = BufferOf<float>({-0.375, 0.0625, 0.4375, 1.375});
    SetArguments(kernel, image, sampler, values);
    ASSERT_CL(Launch(kernel, {4}));
    EXPECT_THAT(Contents<float>(values), ElementsAreArray(expected)) << std::hex << addressing << " " << filter;
    EXPECT_CL(clReleaseSampler(sampler));
  }
}

TEST_F(Images, BlocksAndReadWriteImages) {
  const cl_kernel kernel = BuildKernel(R"(__attribute__((intel_reqd_sub_group_size(8)))
      kernel void k(read_only image2d_t in, write_only image2d_t out, read_write image2d_t both) {
        intel_sub_group_block_write2(out, (int2)0, intel_sub_group_block_read2(in, (int2)(8, 1)));
        int2 at = (int2)(get_global_id(0), 1);
        write_imageui(both, at, 2 * read_imageui(both, at));
      })",
                                       "-cl-std=CL3.0");
  const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 8, 2};
  const cl_mem out = Image(format, shape, nullptr), both = Image(format, shape, Iota(16).data());
  SetArguments(kernel, Image(format, shape, Iota(16).data()), out, both);
  ASSERT_CL(Launch(kernel, {8}, {8}));
  EXPECT_EQ(Texels<int>(out, {8, 2, 1}, 16), Ints({10, 11, 12, 13, 14, 15, 15, 15, 10, 11, 12, 13, 14, 15, 15, 15}));
  EXPECT_EQ(Texels<int>(both, {8, 2, 1}, 16), Ints({0, 1, 2, 3, 4, 5, 6, 7, 16, 18, 20, 22, 24, 26, 28, 30}));
}

}  // namespace
}  // namespace heddle
