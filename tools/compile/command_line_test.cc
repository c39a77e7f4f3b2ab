#include "tools/compile/command_line.h"

#include <vector>

#include "gtest/gtest.h"

namespace heddle::tools {
namespace {

absl::StatusOr<CompileRequest> Parse(const std::vector<std::string_view>& words) { return ParseCommandLine(words); }

TEST(CommandLine, TakesValuesJoinedOrApart) {
  for (const auto& request : {Parse({"--device=skl", "--emit=asm", "-oout", "-DA=1", "k.cl"}),
                              Parse({"k.cl", "--device", "skl", "--emit", "asm", "-o", "out", "-D", "A=1"})}) {
    EXPECT_EQ(request->device, "skl");
    EXPECT_EQ(request->output, CompileRequest::Output::kAssembly);
    EXPECT_EQ(request->input_path, "k.cl");
    EXPECT_EQ(request->output_path, "out");
    EXPECT_EQ(request->build_options, "-D A=1");
  }
}

TEST(CommandLine, KeepsEachBuildOptionOneWord) {
  EXPECT_EQ(Parse({"-", "--emit=llvm", "-I", "my kernels", "-DS=\"a\"", "-w"})->build_options,
            R"(-I "my kernels" -D S=\"a\" -w)");
}

TEST(CommandLine, SaysWhatIsWrong) {
  EXPECT_EQ(Parse({"k.cl"}).status().message(), "no output file; name one with -o");
  EXPECT_EQ(Parse({"k.cl", "-o"}).status().message(), "-o needs a value");
  EXPECT_EQ(Parse({"a.cl", "b.cl"}).status().message(), "two input files, 'a.cl' and 'b.cl'");
  EXPECT_EQ(Parse({"--emit=exe"}).status().message(), "--emit takes binary, asm, llvm, spirv, isa or zebin, not 'exe'");
  EXPECT_EQ(Parse({"--devices"}).status().message(), "unknown option '--devices'");
}

}  // namespace
}  // namespace heddle::tools
