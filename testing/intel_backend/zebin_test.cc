// heddlec's output under Intel's own driver. This runs under heddle-sim, and ZEBIN_DEVICE names its GPU.

#include <cmath>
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

  cl_program Load(const std::string& path) {
    const std::string zebin = os::ReadFile(path).value();
    const size_t size = zebin.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(zebin.data());
    const cl_program program = Create(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, nullptr);
    EXPECT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    return program;
  }

  Ints Transform(cl_program program, const char* name, const Ints& values) {
    const cl_kernel kernel = Create(clCreateKernel, program, name);
    const cl_mem buffer = Upload(values);
    SetArguments(kernel, buffer);
    EXPECT_CL(Launch(kernel, {values.size()}));
    return Download(buffer);
  }

  void ExpectResults(const std::string& path, int per_group) {
    const cl_kernel kernel = Create(clCreateKernel, Load(path), "scale");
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

TEST_F(Zebin, GivesEachKernelItsConstants) {
  Heddlec("--device=" + gpu + " --emit=zebin testing/intel_backend/constants.cl -o " + directory + "zebin");
  const cl_program program = Load(directory + "zebin");
  EXPECT_EQ(Transform(program, "look_up", {0, 1, 2, 7}), (Ints{302, 403, 505, 2519}));
  EXPECT_EQ(Transform(program, "plain", {1, 2}), (Ints{2, 3}));
  // Large angles are reduced with a table.
  const Ints angles = {1, 2, 1 << 20, 1 << 30};
  Ints sines;
  for (const int angle : angles) sines.push_back(static_cast<int>(std::lround(1000 * std::sin(angle))));
  EXPECT_EQ(Transform(program, "sine", angles), sines);
}

TEST_F(Zebin, KeepsItsConstantsWhenAnEditMovesTheCode) {
  const std::string compile =
      "--device=" + gpu + " --emit=zebin --kernel=look_up testing/intel_backend/constants.cl -o " + directory + "zebin";
  Heddlec(compile);
  const std::string assembly = Heddlec("--device=" + gpu + " --emit=asm " + directory + "zebin");
  ASSERT_TRUE(os::WriteFile(directory + "edited.asm", "nop\n" + assembly).ok());
  Heddlec(compile + " --asm=" + directory + "edited.asm");
  EXPECT_EQ(Transform(Load(directory + "zebin"), "look_up", {0, 7}), (Ints{302, 2519}));
}

}  // namespace
}  // namespace heddle
