#include "gmock/gmock.h"
#include "gpu_hw/product.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"
#include "testing/shell.h"

namespace heddle::gen {
namespace {

using testing::HasSubstr;

const std::string kVariety = " testing/intel_isa/variety.cl ";

ShellResult Heddlec(const std::string& arguments) { return RunShell("tools/heddlec " + arguments); }

class IntelOutput : public testing::TestWithParam<std::string> {};

TEST_P(IntelOutput, ItsAssemblyGivesItBack) {
  const std::string device = "--device=" + GetParam();
  const std::string stem = testing::TempDir() + "kernel";
  const auto round_trip = [&](const std::string& kernel) {
    const ShellResult compiled =
        Heddlec(device + " --stats --emit=isa --kernel=" + kernel + kVariety + "-o " + stem + ".isa");
    ASSERT_THAT(compiled.output, testing::ContainsRegex(kernel + ": width [0-9]+, [0-9]+ instructions"));
    Heddlec(device + " --emit=asm " + stem + ".isa -o " + stem + ".asm");
    EXPECT_EQ(Heddlec(device + " --emit=isa " + stem + ".asm -o -").output, os::ReadFile(stem + ".isa").value());
  };
  for (const char* kernel : {"integers", "floats", "flow_and_groups", "images"}) round_trip(kernel);
  if (hw::FindProduct(GetParam())->generation->has_double) round_trip("doubles");
}

INSTANTIATE_TEST_SUITE_P(Devices, IntelOutput, testing::Values("ivb", "skl", "tgllp"),
                         [](const auto& test) { return test.param; });

// The general variant decides at each launch between the two.
TEST(Heddlec, UsesTheSamplerWithSoftwareAsTheAlternative) {
  const std::string source = testing::TempDir() + "sample.cl";
  ASSERT_TRUE(os::WriteFile(source, R"(
      kernel void k(image2d_t in, sampler_t sampler, write_only image2d_t out) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(out, at, read_imagef(in, sampler, convert_float2(at)));
      })")
                  .ok());
  const std::string assembly = Heddlec("--device=tgllp --emit=asm " + source).output;
  EXPECT_THAT(assembly, testing::AllOf(HasSubstr("send.smpl"), HasSubstr("jmpi")));
}

TEST(Heddlec, RefusesAZebinThatAsksAboutAnImageChosenAtRunTime) {
  const std::string source = testing::TempDir() + "choose.cl";
  ASSERT_TRUE(os::WriteFile(source, R"(
      kernel void k(global int* data, image2d_t a, image2d_t b) { *data = get_image_width(*data ? a : b); })")
                  .ok());
  EXPECT_THAT(Heddlec("--device=skl --emit=zebin -o - " + source).output, HasSubstr("chooses an argument at run time"));
}

TEST(Heddlec, SaysWhyItCannotMakeAnIntelOutput) {
  EXPECT_THAT(Heddlec("--emit=isa -o -" + kVariety).output, HasSubstr("needs an Intel GPU"));
  EXPECT_THAT(Heddlec("--device=skl --emit=isa -o -" + kVariety).output, HasSubstr("choose one with --kernel"));
  EXPECT_THAT(Heddlec("--device=skl --emit=isa --kernel=x -o -" + kVariety).output,
              HasSubstr("there is no kernel 'x'"));
  EXPECT_THAT(Heddlec("--device=hsw --emit=zebin --kernel=images -o -" + kVariety).output, HasSubstr("no zebin"));
  EXPECT_THAT(Heddlec("compile -device host -file" + kVariety).output, HasSubstr("-device needs an Intel GPU"));
  const std::string path = testing::TempDir() + "bad.asm";
  ASSERT_TRUE(os::WriteFile(path, "mov (4|M0) r1.0<1>:d r2.0<8;8,1>:d").ok());
  EXPECT_THAT(Heddlec("--device=skl --emit=isa -o - " + path).output, HasSubstr("wider than the execution size"));
}

}  // namespace
}  // namespace heddle::gen
