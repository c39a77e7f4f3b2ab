// Runs heddle-bench as a user would.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"
#include "testing/shell.h"

namespace heddle {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

ShellResult Bench(const std::string& arguments, const std::string& devices = "cpu") {
  return RunShell("HEDDLE_DEVICES=" + devices + " tools/heddle-bench --benchmark_min_time=0.0001 " + arguments);
}

std::string Path(const std::string& name) { return testing::TempDir() + "/" + name; }

// Returns the file's path, quoted for the shell.
std::string Write(const std::string& name, const std::string& text) {
  EXPECT_TRUE(os::WriteFile(Path(name), text).ok());
  return "'" + Path(name) + "'";
}

TEST(Bench, RunsAndChecksEveryFamily) {
  const ShellResult result = Bench(
      "--benchmark_filter='float4/1MiB|peak|(exp|popcount|reduce_add)/4096|2d/.*rgba8/4096|transfer/.*/"
      "4KiB|launch|build' "
      "--benchmark_out=" +
      Path("library.json"));
  EXPECT_EQ(result.exit_code, 0) << result.output;
  for (const char* name : {"bandwidth/read", "peak/half", "builtin/exp", "builtin/double/exp", "group/sub_group",
                           "image/2d/linear", "transfer/fill_image", "launch/", "build/"}) {
    EXPECT_THAT(result.output, ContainsRegex(std::string(name) + "[^ ]* +[0-9.]+ [^ ]*s "));
  }
  EXPECT_THAT(*os::ReadFile(Path("library.json")), HasSubstr(R"("name": "builtin/exp/4096/real_time")"));
  EXPECT_THAT(Bench("--list-devices").output, HasSubstr("0: Heddle, CPU, "));
}

TEST(Bench, SweepsAKernelWithEveryKindOfArgument) {
  const std::string file = Write("sum.cl", R"(
      kernel void other() {}
      typedef float image_sum;
      kernel void sum(global image_sum* out, image2d_t in, sampler_t sampler, local float* shared, float2 scale) {
        shared[get_local_id(0)] = read_imagef(in, sampler, (float2)(get_global_id(0), 0)).x * scale.y;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = shared[FIRST];
      })");
  const ShellResult result = Bench(file +
                                   " --kernel=sum -DFIRST=0 --global=4 --local=sweep 'float[4]=0' "
                                   "'image:uchar4[4x4]' sampler=nearest 'local:float[group]' float2=1,2");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.output, AllOf(HasSubstr("3/3 sum/local=4"), HasSubstr("differ from those of sum/local=1"),
                                   HasSubstr("Fastest on Heddle: sum/local=")));
}

TEST(Bench, ComparesTheResultsOfDevices) {
  const std::string command = Write("k.cl", R"(
      kernel void k(global float* out, float error) {
        if (sizeof(size_t) == 4) out[2] += error;
        out[0] = 7;
      })") + " --device=all --global=1 'float[3]=1' ";
  const std::string devices = "cpu,sim:hsw";
  const ShellResult close = Bench(command + "float=0.00001", devices);
  EXPECT_EQ(close.exit_code, 0);
  EXPECT_THAT(close.output, ContainsRegex("k/local=auto .* [0-9.]+x\n"));
  const ShellResult far = Bench(command + "float=0.5", devices);
  EXPECT_EQ(far.exit_code, 1);
  EXPECT_THAT(far.output, HasSubstr("Heddle #2: differs from Heddle: float 2 of argument 0 is 1.5, not 1"));
}

TEST(Bench, ReportsKeepNamesAsText) {
  const ShellResult result =
      Bench(Write("<img src=\"x\">&\xe9.cl", "kernel void k(global int* p) { ++p[get_global_id(0)]; }") +
            " --global=64 'int[64]' --operations=1 --driver='<script>=ocl_api/libheddle.so' --json=" + Path("r.json") +
            " --html=" + Path("r.html"));
  ASSERT_EQ(result.exit_code, 0) << result.output;
  EXPECT_THAT(*os::ReadFile(Path("r.html")),
              AllOf(HasSubstr("&lt;img src=&quot;x&quot;&gt;&amp;"), HasSubstr("&lt;script&gt;"), HasSubstr("<circle"),
                    HasSubstr("class=\"roof"), Not(HasSubstr("<img")), Not(HasSubstr("<script"))));
  EXPECT_THAT(*os::ReadFile(Path("r.json")),
              AllOf(HasSubstr(R"("name": "<img src=\"x\">&�/local=auto")"), HasSubstr(R"("operations": 64)")));
}

TEST(Bench, SaysWhatIsWrong) {
  const std::string file = Write("wild.cl", "kernel void k(global int* p, long i) { p[i] = 1; }");
  const std::string kernel = file + " --global=4 ";
  for (const auto& [arguments, complaint] : {
           std::pair<std::string, const char*>("--device=absent", "no device matches 'absent'"),
           {"--driver=absent.so", "'absent.so' is no driver"},
           {"--benchmark_filter=absent", "no benchmark matches"},
           {"--html=no/such.html", "cannot write 'no/such.html'"},
           {(kernel + "--json=").append(file), "would be overwritten"},
           {kernel + "'int[1]'", "takes 2 arguments, not 1"},
           {kernel + "long=0 long=0", "'long=0' does not suit parameter 0, int* p"},
           {kernel + "'int[1]' double=0", "'double=0' does not suit parameter 1, long i"},
           {kernel + "--kernel=j", "--kernel must name one of: k"},
           {kernel + "--local=4x4", "same number of dimensions"},
           {kernel + "'int[1]' long=0x100000000000000", "crashed: "},
           {Write("bad.cl", "nonsense") + " --global=1", "unknown type name 'nonsense'"},
       }) {
    const ShellResult result = Bench(arguments);
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.output, HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace heddle
