// Program binaries that a release wrote keep working for ever. format1/README.md says what they are.
#include "platform/os/files.h"
#include "testing/device/fixture.h"
#include "testing/shell.h"

namespace heddle {
namespace {

constexpr int kItems = 16;

std::string PathOf(const std::string& name) { return "testing/release/format1/" + name + ".bin"; }

class Format1 : public DeviceTest {
 protected:
  cl_program Load(const std::string& name) { return LoadBinary(os::ReadFile(PathOf(name)).value()); }

  cl_program Built(const std::string& name) {
    cl_program program = Load(name);
    EXPECT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr)) << BuildLog(program);
    return program;
  }

  cl_mem Image(Ints texels) {
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, kItems, 1};
    return Create(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, texels.data());
  }

  void ExpectRightResults(cl_program program, int constant = 12345) {
    struct {
      cl_char tag = 'x';
      cl_long big = cl_long{9} << 32;
      cl_int parts[3] = {100, 200, 300};
    } const settings;
    cl_kernel kernel = Create(clCreateKernel, program, "k");
    EXPECT_EQ(QueryText(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_TYPE_NAME), "Settings");
    cl_mem out = Upload(Ints(kItems)), copy = Image(Ints(kItems));
    SetArguments(kernel, out, settings, Upload({1, 0}), LocalBytes{32}, Image(Iota(kItems, 50)),
                 Create(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST), copy,
                 cl_short{-1000});
    testing::internal::CaptureStdout();
    EXPECT_CL(Launch(kernel, {kItems}, {8}));
    const Ints results = Download(out);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "tag x 52,1\n");
    Ints copied(kItems);
    ASSERT_CL(clEnqueueReadImage(queue, copy, CL_TRUE, Sizes(3).data(), Sizes{kItems, 1, 1}.data(), 0, 0, copied.data(),
                                 0, nullptr, nullptr));

    const auto texel = [](int i) { return 50 + std::max(i - 1, 0); };
    for (int i = 0; i < kItems; ++i) {
      const int looked_up = i % 2 == 0 ? 3 : 5;
      EXPECT_EQ(results[i], 3 * (i ^ 7) * (i ^ 7) + texel(i ^ 1) + looked_up + settings.parts[i % 3] + 9 -
                                1000 * (i / 8) + constant);
      EXPECT_EQ(copied[i], 2 * texel(i));
    }
  }

  // The second launch has a smaller last group.
  void ExpectVariablesToLast(cl_program program) {
    cl_kernel kernel = Create(clCreateKernel, program, "k");
    cl_mem out = Upload(Ints(3));
    SetArguments(kernel, out);
    ASSERT_CL(Launch(kernel, {3}, {3}));
    EXPECT_EQ(Download(out), (Ints{325, 327, 325}));
    ASSERT_CL(Launch(Create(clCreateKernel, program, "change"), {1}));
    ASSERT_CL(Launch(kernel, {3}, {2}));
    EXPECT_EQ(Download(out), (Ints{11225, 11227, 11125}));
  }
};

TEST_F(Format1, CpuExecutableRuns) { ExpectRightResults(Built("cpu")); }

TEST_F(Format1, CpuObjectLinksWithLibrary) {
  const cl_program inputs[] = {Load("cpu_object"), Load("cpu_library")};
  ExpectRightResults(Create(clLinkProgram, context, 1, &device, "", 2, inputs, nullptr, nullptr));
}

TEST_F(Format1, CpuVariablesLast) { ExpectVariablesToLast(Built("variables_cpu")); }

TEST_F(Format1, IntelExecutableRuns) { ExpectRightResults(Built("skl")); }

TEST_F(Format1, IntelVariablesLast) { ExpectVariablesToLast(Built("variables_skl")); }

TEST_F(Format1, EditedAssemblyRuns) { ExpectRightResults(Built("skl_edited"), 54321); }

TEST_F(Format1, EditedAssemblyUsesTheSampler) { ExpectRightResults(Built("skl_sampler"), 54321); }

TEST_F(Format1, Gen7ExecutableRuns) { ExpectRightResults(Built("ivb")); }

TEST_F(Format1, Gen7VariablesLast) { ExpectVariablesToLast(Built("variables_ivb")); }

TEST_F(Format1, IvyBridgeAssemblyRuns) { ExpectRightResults(Built("ivb_edited"), 54321); }

TEST_F(Format1, NvidiaExecutableRuns) { ExpectRightResults(Built("sm_90")); }

TEST_F(Format1, NvidiaVariablesLast) { ExpectVariablesToLast(Built("variables_sm_90")); }

TEST_F(Format1, HeddlecListsThem) {
  EXPECT_THAT(RunShell("tools/heddlec --device=sm_90 --emit=asm " + PathOf("sm_90")).output,
              testing::HasSubstr(".entry cl_k("));
  EXPECT_THAT(RunShell("tools/heddlec --device=skl --emit=asm " + PathOf("skl_edited")).output,
              testing::HasSubstr("54321"));
}

}  // namespace
}  // namespace heddle
