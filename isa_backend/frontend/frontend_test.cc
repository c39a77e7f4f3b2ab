#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "isa_backend/frontend/kernels.h"
#include "isa_backend/frontend/parse.h"
#include "isa_backend/frontend/test_target.h"
#include "llvm/IR/Constants.h"

namespace heddle::frontend {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Repeat(const std::string& text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

std::string BuildOptionError(const char* text) { return ParseBuildOptions(TestTarget(), text).status().ToString(); }

TEST(Options, QuotesGroupWordsAndMacroBodiesKeepTheirs) {
  const auto options = ParseBuildOptions(TestTarget(), R"(-D A  -I "x -DB -g/y" -DC='c' -DS=\"s\n\" -I'p q' -cl-nv-x)");
  EXPECT_THAT(options->clang_arguments,
              ElementsAre("-D", "A", "-I", "x -DB -g/y", "-D", "C='c'", "-D", R"(S="s\n")", "-I", "p q"));
}

TEST(Options, ErrorsNameTheOption) {
  EXPECT_THAT(BuildOptionError("-w -load x"), HasSubstr("'-load'"));
  EXPECT_THAT(BuildOptionError("-D"), HasSubstr("'-D' needs a value"));
  EXPECT_THAT(BuildOptionError("-I \"x"), HasSubstr("unterminated"));
  EXPECT_THAT(BuildOptionError("-cl-std=CL4.0"), HasSubstr("CL4.0"));
  EXPECT_THAT(BuildOptionError("-create-library"), HasSubstr("-create-library"));
}

TEST(Options, LinkOptions) {
  EXPECT_TRUE(ParseLinkOptions("-enable-link-options -create-library")->create_library);
  EXPECT_FALSE(ParseLinkOptions("-cl-fast-relaxed-math")->create_library);
  EXPECT_FALSE(ParseLinkOptions("-enable-link-options").ok());
  EXPECT_FALSE(ParseLinkOptions("-DX").ok());
}

class Frontend : public ::testing::Test {
 protected:
  bool Parse(const std::string& text, const char* options = "", const std::vector<SourceFile>& headers = {}) {
    log.clear();
    module = ParseOpenClC(context, target, {{"k.cl", text}, headers}, *ParseBuildOptions(target, options), log);
    return module != nullptr;
  }

  absl::StatusOr<std::vector<KernelAbi>> Describe(const std::string& text, const char* options = "") {
    if (!Parse(text, options)) return absl::InternalError(log);
    return DescribeKernels(*module, target);
  }

  std::string Refusal(const std::string& text) { return Describe(text).status().ToString(); }

  TargetInfo target = TestTarget();
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  std::string log;
};

TEST_F(Frontend, ErrorsHaveFileLineAndColumn) {
  EXPECT_FALSE(Parse("kernel void k() {\n  nope = 1;\n}"));
  EXPECT_THAT(log, HasSubstr("k.cl:2:3: error: use of undeclared identifier 'nope'"));
}

TEST_F(Frontend, EveryLanguageVersionBuildsOldCodeQuietly) {
  for (const char* version : {"-cl-std=CL1.0", "-cl-std=CL1.1", "", "-cl-std=CL3.0"}) {
    EXPECT_TRUE(
        Parse("\xEF\xBB\xBF// caf\xE9\r\nstatic double f(double x) { return x; }\r\n"
              "kernel void k(global double* p) { *p = f(ctz(get_sub_group_size())); }",
              version));
    EXPECT_EQ(log, "") << version;
  }
}

TEST_F(Frontend, WarningsFollowTheOptions) {
  const char* source = "kernel void k(global int* p) { global float* q = p; *q = 1; }";
  EXPECT_TRUE(Parse(source));
  EXPECT_THAT(log, HasSubstr("warning: incompatible pointer types"));
  EXPECT_TRUE(Parse(source, "-w"));
  EXPECT_EQ(log, "");
  EXPECT_FALSE(Parse(source, "-Werror"));
}

TEST_F(Frontend, ExtensionsAndTheirPragmasWorkInTheDefaultVersion) {
  EXPECT_TRUE(Parse(R"(#pragma OPENCL EXTENSION cl_khr_subgroups : enable
                       #pragma OPENCL EXTENSION cl_khr_subgroup_shuffle : enable
                       int f(char4 x) { return sub_group_shuffle(dot(x, x), 1); })",
                    "-Werror"));
  EXPECT_EQ(log, "");
  EXPECT_TRUE(Parse("#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable"));
  EXPECT_THAT(log, HasSubstr("warning: unsupported OpenCL extension"));
  EXPECT_FALSE(Parse("#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable", "-Werror"));
}

TEST_F(Frontend, MacrosDescribeTheTarget) {
  EXPECT_TRUE(Parse(R"(#if !cl_khr_fp64 || !__opencl_c_subgroups || !cl_intel_subgroups || __OPENCL_VERSION__ != 300
                       #error missing
                       #elif defined(cl_khr_3d_image_writes) || defined(__IMAGE_SUPPORT__) || defined(__opencl_c_pipes)
                       #error extra
                       #endif)",
                    "-cl-std=CL3.0"))
      << log;
}

TEST_F(Frontend, EmbeddedHeadersIncludeEachOther) {
  ASSERT_TRUE(Parse("#include <a/x.h>\nconstant int v = Y;", "",
                    {{"a/x.h", "#include \"b/y.h\""}, {"b/y.h", "#define Y 7"}, {"b/y.h", "#define Y 8"}}))
      << log;
  EXPECT_EQ(module->getNamedGlobal("v")->getInitializer()->getUniqueInteger(), 7);
}

TEST_F(Frontend, InlineFunctionsAreDefinedAndMayRepeat) {
  ASSERT_TRUE(Parse("inline int f() { return 1; } extern inline int g() { return 2; } int h() { return f() + g(); }",
                    "-cl-opt-disable"));
  for (const char* name : {"f", "g"}) {
    EXPECT_TRUE(module->getFunction(name)->hasWeakODRLinkage());
    EXPECT_FALSE(module->getFunction(name)->hasOptNone());
  }
}

TEST_F(Frontend, IntelSubGroupFunctionsAreDeclaredOnDemand) {
  const char* source =
      "float4 f(float4 x, global uint* p) { return intel_sub_group_shuffle(x, "
      "intel_sub_group_block_read2(p).y); }";
  ASSERT_TRUE(Parse(source)) << log;
  EXPECT_TRUE(module->getFunction("_Z23intel_sub_group_shuffleDv4_fj"));
  EXPECT_TRUE(module->getFunction("_Z27intel_sub_group_block_read2PU3AS1Kj"));
  EXPECT_TRUE(Parse("float ctz(float x) { return x; } float f() { return ctz(1); }")) << log;
  target.extensions.clear();
  EXPECT_FALSE(Parse(source));
}

TEST_F(Frontend, DeepNestingBuildsOrIsRefused) {
  EXPECT_TRUE(Parse("int f(int x) { return x" + Repeat("+x", 20'000) + "; }")) << log;
  EXPECT_FALSE(Parse("int f(int x) { return " + Repeat("~\n", 200'000) + "x; }"));
  EXPECT_THAT(log, HasSubstr("nested too deeply"));
  EXPECT_FALSE(Parse("int f(int x) { return x" + Repeat("+x\n", 200'000) + "; }"));
  EXPECT_THAT(log, HasSubstr("nested too deeply"));
}

TEST_F(Frontend, DescribesArguments) {
  const auto kernels = Describe(R"(
      typedef struct { char c; long l; } Pair;
      __attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(uint4), intel_reqd_sub_group_size(8)))
      kernel void k(char c, global const float* restrict p, local int* l, float3 v, Pair s, constant int* t) {})");
  ASSERT_TRUE(kernels.ok()) << kernels.status();
  const KernelAbi& abi = kernels->front();
  EXPECT_EQ(abi.attributes, "reqd_work_group_size(8,2,1) vec_type_hint(uint4) intel_reqd_sub_group_size(8)");
  EXPECT_EQ(abi.required_local_size, (Extent{8, 2, 1}));
  EXPECT_EQ(abi.sub_group_size, 8u);
  const std::vector<KernelArgument> expected = {
      {ArgumentKind::kValue, 96, 1, true, "c", "char"},
      {ArgumentKind::kGlobal, 104, 8, false, "p", "float*", true, true},
      {ArgumentKind::kLocal, 112, 4, false, "l", "int*"},
      {ArgumentKind::kValue, 128, 16, false, "v", "float3"},
      {ArgumentKind::kValue, 144, 16, false, "s", "Pair"},
      {ArgumentKind::kConstant, 160, 8, false, "t", "int*", true},
  };
  EXPECT_EQ(abi.arguments, expected);
  EXPECT_EQ(abi.argument_block_bytes, 168u);
}

TEST_F(Frontend, ResourcesFollowCalls) {
  const auto kernels = Describe(R"(
      int lane() { int a[10]; return a[get_sub_group_local_id()]; }
      kernel void plain(global int* p) { p[get_global_id(0)] = get_global_size(0); printf("x"); }
      kernel void grouped(global int* p) { int b[5]; *p = lane() + b[*p]; }
      kernel void inner() { local char c[3]; local float4 f[2]; c[1] = f[1].x; }
      kernel void outer() { local short s; s = 1; inner(); })");
  ASSERT_TRUE(kernels.ok()) << kernels.status();
  ASSERT_EQ(kernels->size(), 4u);
  EXPECT_TRUE((*kernels)[0].uses_printf && !(*kernels)[0].observes_groups);
  EXPECT_TRUE(!(*kernels)[1].uses_printf && (*kernels)[1].observes_groups);
  EXPECT_EQ((*kernels)[1].private_bytes, 60u);
  EXPECT_TRUE((*kernels)[3].observes_groups);
  EXPECT_EQ((*kernels)[3].local_bytes, 37u);
  EXPECT_THAT(llvm::to_vector(llvm::make_second_range(LocalVariableOffsets(*module->getFunction("outer")))),
              ElementsAre(0, 32, 34));
}

TEST_F(Frontend, RefusesWhatTheTargetCannotRun) {
  EXPECT_THAT(Refusal("int g(); int f() { return g(); } int g() { return f(); } kernel void k() { f(); }"),
              HasSubstr("k.cl:1:14: error: 'f' calls itself"));
  EXPECT_THAT(Refusal("__attribute__((intel_reqd_sub_group_size(4))) kernel void k() {}"), HasSubstr("8, 16, 32"));
  EXPECT_THAT(Refusal("__attribute__((reqd_work_group_size(32, 32, 1))) kernel void k() {}"), HasSubstr("32x32x1"));
  EXPECT_THAT(Refusal("kernel void k() { int a[2000]; }"), HasSubstr("8000 bytes of private memory"));
  EXPECT_THAT(Refusal("struct S { int a[300]; }; kernel void k(struct S s) {}"), HasSubstr("bytes of arguments"));
  EXPECT_THAT(Refusal("kernel void k(image2d_t i) {}"), HasSubstr("image2d_t"));
}

}  // namespace
}  // namespace heddle::frontend
