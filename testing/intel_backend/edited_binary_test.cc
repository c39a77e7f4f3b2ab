// Heddle's own binary with edited assembly, on sim:skl.

#include <utility>

#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"
#include "testing/device/fixture.h"
#include "testing/shell.h"

namespace heddle {
namespace {

using testing::HasSubstr;

constexpr char kSource[] = R"(
  kernel void other(global int* out) { *out = 0; }
  kernel void k(global int* out) { out[get_global_id(0)] += 12345; })";

class EditedBinary : public DeviceTest {
 protected:
  EditedBinary() {
    EXPECT_TRUE(os::WriteFile(stem + ".cl", kSource).ok());
    Heddlec(stem + ".cl -o " + stem + ".bin");
    const std::string assembly = Heddlec("--emit=asm --kernel=k " + stem + ".bin");
    EXPECT_TRUE(os::WriteFile(stem + ".asm", absl::StrReplaceAll(assembly, {{"12345", "4321"}})).ok());
    Heddlec("--kernel=k --asm=" + stem + ".asm " + stem + ".bin -o " + edited);
  }

  static std::string Heddlec(const std::string& arguments) {
    const ShellResult result = RunShell("tools/heddlec --device=skl " + arguments);
    EXPECT_EQ(result.exit_code, 0) << result.output;
    return result.output;
  }

  const std::string stem = testing::TempDir() + "kernel";
  const std::string edited = stem + ".edited";
};

TEST_F(EditedBinary, RunsItsOwnCodeHoweverHotItGets) {
  const std::string binary = os::ReadFile(edited).value();
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const cl_program program = Create(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, nullptr);
  ASSERT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const cl_kernel kernel = Create(clCreateKernel, program, "k");
  constexpr size_t kItems = 1 << 16;
  const cl_mem out = Upload(Ints(kItems));
  SetArguments(kernel, out);
  // Far longer than a kernel needs to earn a specialised variant.
  constexpr int kLaunches = 100;
  for (int launch = 0; launch < kLaunches; ++launch) {
    ASSERT_CL(Launch(kernel, {kItems}));
    ASSERT_CL(clFinish(queue));
  }
  EXPECT_EQ(reported, "");
  EXPECT_EQ(Download(out), Ints(kItems, kLaunches * 4321));
}

TEST_F(EditedBinary, KeepsItsCodeThroughHeddlec) {
  EXPECT_THAT(Heddlec("--emit=asm " + edited), HasSubstr("4321"));
  EXPECT_EQ(Heddlec("-o - " + edited), os::ReadFile(edited).value());
}

TEST_F(EditedBinary, IsRefusedWhereItsCodeCannotBeUsed) {
  for (const char* options : {"--device=skl --emit=zebin", "--device=tgllp"}) {
    const ShellResult result = RunShell("tools/heddlec -o - " + edited + " " + options);
    EXPECT_NE(result.exit_code, 0);
    EXPECT_THAT(result.output, HasSubstr("edited code"));
  }
}

}  // namespace
}  // namespace heddle
