// heddlec's output under Intel's own driver. This runs under heddle-sim, and ZEBIN_DEVICE names its GPU.

#include <cstdlib>

#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"
#include "testing/device/fixture.h"
#include "testing/shell.h"

namespace heddle {
namespace {

class Zebin : public DeviceTest {
 protected:
  Zebin() { platform_name = "Intel(R) OpenCL HD Graphics"; }

  static std::string Heddlec(const std::string& arguments) {
    const ShellResult result = RunShell("tools/heddlec " + arguments);
    EXPECT_EQ(result.exit_code, 0) << result.output;
    return result.output;
  }

  void ExpectResults(const std::string& path, int per_group) {
    const std::string zebin = os::ReadFile(path).value();
    const size_t size = zebin.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(zebin.data());
    const cl_program program = Create(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, nullptr);
    EXPECT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    const cl_kernel kernel = Create(clCreateKernel, program, "scale");
    const cl_mem out = Upload(Ints(80));
    SetArguments(kernel, Upload(Iota(80)), cl_short{1}, std::array{0, 2, 100}, LocalBytes{160}, out);
    EXPECT_CL(Launch(kernel, {80}, {40}));
    Ints expected;
    for (int id = 0; id < 80; ++id) {
      const int mirror = id / 40 * 40 + 39 - id % 40;
      expected.push_back(mirror * 100 + mirror % 8 + 2 * per_group);
    }
    EXPECT_EQ(Download(out), expected);
  }

  const std::string gpu = std::getenv("ZEBIN_DEVICE");
  const std::string source = " testing/intel_backend/scale.cl";
  const std::string directory = testing::TempDir();
};

TEST_F(Zebin, RunsAsCompiledWithOclocsCommandLine) {
  Heddlec("compile -q -device " + gpu + " -out_dir " + directory + "new -output_no_suffix -file" + source);
  ExpectResults(directory + "new/scale", 12345);
}

TEST_F(Zebin, RunsWithEditedAssembly) {
  const std::string compile = "--device=" + gpu + " --emit=zebin -o " + directory + "zebin" + source;
  Heddlec(compile);
  const std::string assembly = Heddlec("--device=" + gpu + " --emit=asm " + directory + "zebin");
  ASSERT_TRUE(os::WriteFile(directory + "edited.asm", absl::StrReplaceAll(assembly, {{"0x3039:uw", "7:uw"}})).ok());
  Heddlec(compile + " --asm=" + directory + "edited.asm");
  ExpectResults(directory + "zebin", 7);
}

}  // namespace
}  // namespace heddle
