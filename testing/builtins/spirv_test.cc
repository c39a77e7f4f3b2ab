// One program through each producer of SPIR-V.
#include "absl/strings/str_cat.h"
#include "platform/os/files.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

class Producers : public DeviceTest, public testing::WithParamInterface<const char*> {
 protected:
  static std::string Module() {
    return os::ReadFile(absl::StrCat("testing/builtins/whole_program_", GetParam(), ".spv")).value();
  }

  cl_mem Image(const cl_image_format& format, const cl_image_desc& shape, Ints texels) {
    return Create(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, texels.data());
  }

  uint32_t FirstTexel(cl_mem image) {
    uint32_t texel = 0;
    EXPECT_CL(clEnqueueReadImage(queue, image, CL_TRUE, Sizes(3).data(), Sizes(3, 1).data(), 0, 0, &texel, 0, nullptr,
                                 nullptr));
    return texel;
  }
};

TEST_P(Producers, GiveAProgramThatRuns) {
  const std::string il = Module();
  cl_program program = Create(clCreateProgramWithIL, context, il.data(), il.size());
  ASSERT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr)) << BuildLog(program);
  cl_kernel kernel = Create(clCreateKernel, program, "k");
  EXPECT_EQ(QueryText(clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_NAME), "repeating");

  struct {
    cl_int index = 1;
    cl_short step = 7;
  } const settings;
  cl_mem out = Upload(Ints(7));
  cl_mem narrow = Image({CL_RGBA, CL_SIGNED_INT8}, {CL_MEM_OBJECT_IMAGE1D, 1}, {0});
  cl_mem wide = Image({CL_RGBA, CL_UNSIGNED_INT8}, {CL_MEM_OBJECT_IMAGE1D, 1}, {0});
  cl_mem depth = Image({CL_DEPTH, CL_UNORM_INT16}, {CL_MEM_OBJECT_IMAGE2D, 1, 1}, {100});
  cl_mem depths = Image({CL_DEPTH, CL_UNORM_INT16}, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 1, 1, 0, 1}, {5});
  SetArguments(
      kernel, out, settings, Image({CL_R, CL_SIGNED_INT32}, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 2, 0, 3}, Iota(24)),
      Create(clCreateSampler, context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST), narrow, wide, depth, depths);
  testing::internal::CaptureStdout();
  EXPECT_CL(Launch(kernel, {1}));
  EXPECT_CL(Launch(kernel, {1}));
  const Ints results = Download(out);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "step 7\nstep 7\n");
  EXPECT_EQ(results, (Ints{23, 9, 6, 423, 1, 24, 'r'}));
  EXPECT_EQ(FirstTexel(narrow), 0x057f80ff);
  EXPECT_EQ(FirstTexel(wide), 0x05ffffc8);
  EXPECT_EQ(FirstTexel(depths), 205);
}

TEST_P(Producers, GiveAModuleThatIsRefusedOnceCutShort) {
  const std::string il = Module();
  EXPECT_EQ(ErrorOf(clCreateProgramWithIL, context, il.data(), il.size() - 4), CL_INVALID_VALUE);
  EXPECT_THAT(std::exchange(reported, ""), testing::HasSubstr("ends inside a function"));
}

INSTANTIATE_TEST_SUITE_P(, Producers, testing::Values("heddlec", "llvm_spirv"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace heddle
