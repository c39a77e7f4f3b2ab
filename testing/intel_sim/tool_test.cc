// heddle-sim as a user runs it.

#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"
#include "testing/shell.h"

namespace heddle {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

ShellResult Sim(const std::string& arguments) { return RunShell("tools/heddle-sim " + arguments); }

// A command that runs `statement` in 64 work-items, and expects x[0] to become 7.
std::string KernelCommand(const std::string& statement) {
  const std::string path = testing::TempDir() + "/kernel.cl";
  EXPECT_TRUE(os::WriteFile(path, R"(/*!
[config]
name: sample
[test]
kernel_name: k
global_size: 64 0 0
local_size: 64 0 0
arg_out: 0 buffer int[1] 7
!*/
kernel void k(global int* x) { )" + statement +
                                      "; }")
                  .ok());
  return " /usr/lib/x86_64-linux-gnu/piglit/bin/cl-program-tester " + path;
}

TEST(ToolTest, AChildOfTheProgramFindsTheDevice) {
  EXPECT_THAT(Sim("--device=tgllp -- sh -c 'cd / && clinfo -l'").output, HasSubstr("0x9a49"));
  EXPECT_EQ(Sim("--device skl sh -c 'exit 9'").exit_code, 9);
}

TEST(ToolTest, WorksWhereverItIsInstalled) {
  const std::string prefix = testing::TempDir() + "/my prefix";
  const ShellResult result =
      RunShell("install -D -t '" + prefix + "/bin' tools/heddle-sim && install -D -t '" + prefix +
               "/lib/heddle' tools/sim/libheddle-sim.so && '" + prefix + "/bin/heddle-sim' --device=0x1912 clinfo -l");
  EXPECT_THAT(result.output, HasSubstr("HD Graphics 530"));
}

TEST(ToolTest, ExplainsBadCommandLines) {
  const std::pair<const char*, const char*> kCases[] = {
      {"true", "--device is missing"},
      {"--device=i740 true", "unknown device i740; choose from"},
      {"--device=skl", "no program"},
      {"--device=skl --fast true", "unknown option --fast"},
      {"--device=skl --stats -- true", "--stats needs a value"},
      {"--device=skl --stats=/no/such/file true", "cannot write to /no/such/file"},
      {"--device=skl no-such-program", "cannot run no-such-program"},
  };
  for (const auto& [arguments, message] : kCases) {
    const ShellResult result = Sim(arguments);
    EXPECT_NE(result.exit_code, 0);
    EXPECT_THAT(result.output, HasSubstr(message));
  }
}

TEST(ToolTest, HelpMayFollowOtherOptionsButNotTheProgram) {
  const ShellResult result = Sim("--device=skl --help");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.output, HasSubstr("usage: heddle-sim"));
  EXPECT_EQ(Sim("--device=skl echo x --help").output, "x --help\n");
}

TEST(ToolTest, AppendsStatisticsWithAndWithoutExecution) {
  const std::string stats = testing::TempDir() + "/stats.json", options = "--device=skl --stats=" + stats;
  const std::string command = KernelCommand("x[0] = 7");
  EXPECT_EQ(Sim(options + command).exit_code, 0);
  EXPECT_THAT(*os::ReadFile(stats), ContainsRegex(R"("instructions": [1-9][0-9]*, "sends": [1-9])"));
  EXPECT_THAT(Sim(options + " --no-execute" + command).output, HasSubstr("Expecting 7"));
  EXPECT_THAT(*os::ReadFile(stats), ContainsRegex(R"("instructions": [1-9].*"instructions": 0)"));
}

TEST(ToolTest, TracesAndReportsBounds) {
  const ShellResult result = Sim("--device=skl --trace --report-bounds" + KernelCommand("x[get_global_id(0)] = 7"));
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.output, AllOf(HasSubstr("GPGPU_WALKER"), HasSubstr("{EOT}"), HasSubstr("63 accesses out of")));
}

TEST(ToolTest, AKernelThatNeverEndsHangs) {
  const ShellResult result = Sim("--device=skl --hang-after=1" + KernelCommand("while (atomic_or(x, 1) != -2) {}"));
  EXPECT_NE(result.exit_code, 0);
  EXPECT_THAT(result.output, HasSubstr("has not ended after 1 million instructions"));
  EXPECT_THAT(Sim("--device=skl --hang-after=soon true").output, HasSubstr("positive whole number"));
}

TEST(ToolTest, TheDriverSeesARefusalAsAFailure) {
  const ShellResult result =
      Sim("--device=skl" + KernelCommand("x[0] = 7; if (get_local_id(0) < 8) barrier(CLK_GLOBAL_MEM_FENCE)"));
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, AllOf(HasSubstr("the barrier cannot complete"), HasSubstr("CL_EXEC_STATUS_ERROR")));
}

}  // namespace
}  // namespace heddle
