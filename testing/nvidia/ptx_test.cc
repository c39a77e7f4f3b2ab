// Checks the PTX that kernels turn into. It needs no GPU.
#include <string>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "isa_backend/compiler/compiler.h"
#include "testing/fuzz/generator.h"

namespace heddle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const TargetInfo kTarget = *compiler::FindTarget("sm_90");

ProgramBinary Build(const std::string& text, const char* options = "-cl-std=CL3.0",
                    const TargetInfo& target = kTarget) {
  compiler::BuildResult result = compiler::Build(target, {.main = {"k.cl", text}}, options);
  EXPECT_TRUE(result.binary.ok()) << result.log;
  return *std::move(result.binary);
}

std::string Ptx(const std::string& text, const LaunchAssumptions& assumed = {}, const char* options = "-cl-std=CL3.0") {
  return compiler::GenerateKernel(kTarget, Build(text, options), 0, assumed).value().image;
}

LaunchAssumptions Exactly(const Extent& global_size, const Extent& local_size, unsigned dimensions = 1) {
  return {.local_size = local_size,
          .global_size = global_size,
          .work_dim = dimensions,
          .zero_offset = true,
          .small_grid = true,
          .small_buffers = true,
          .whole_buffers = true,
          .disjoint_buffers = true};
}

std::vector<KernelCode> Tunings(const std::string& text, LaunchAssumptions assumed) {
  const ProgramBinary binary = Build(text, "");
  std::vector<KernelCode> codes;
  for (; assumed.tuning < kTarget.tunings; ++assumed.tuning) {
    const absl::StatusOr<KernelCode> code = compiler::GenerateKernel(kTarget, binary, 0, assumed);
    EXPECT_TRUE(code.ok() || (assumed.tuning > 0 && absl::IsNotFound(code.status()))) << code.status() << text;
    if (code.ok()) codes.push_back(*code);
  }
  return codes;
}

size_t Count(const std::string& ptx, const char* word) {
  return std::vector<std::string>(absl::StrSplit(ptx, word)).size() - 1;
}

auto HasTuningWhose(const testing::Matcher<std::string>& image) {
  return testing::Contains(testing::Field(&KernelCode::image, image));
}

TEST(Ptx, NamesItsProcessor) {
  for (const std::string& name : compiler::TargetNames()) {
    if (!name.starts_with("sm_")) continue;
    const TargetInfo target = *compiler::FindTarget(name);
    EXPECT_THAT(compiler::GenerateKernel(target, Build("kernel void größe() {}", "", target), 0, {})->image,
                AllOf(HasSubstr(".target " + name), HasSubstr(".entry cl_gr____e(")));
  }
}

TEST(Ptx, KeepsInlineAssemblyAndTheBlockThatItExpects) {
  const std::string source = R"(kernel void k(global uint* p) { asm volatile("mov.u32 %0, %%tid.y;" : "=r"(*p)); })";
  const std::vector<KernelCode> codes = Tunings(source, Exactly({64, 64, 1}, {8, 4, 1}, 2));
  ASSERT_EQ(codes.size(), 1);
  EXPECT_THAT(codes[0].image, HasSubstr("%tid.y;"));
  EXPECT_EQ(codes[0].threads_per_unit, 0);
  EXPECT_FALSE(compiler::Build(*compiler::FindTarget("host"), {.main = {"k.cl", source}}, "").binary.ok());
}

TEST(Ptx, InlineAssemblyTakesEachKindOfRegister) {
  EXPECT_THAT(Ptx(R"(kernel void k(global float* f, global double* d, global ulong* l, global short* h) {
                       asm("marker %0 %1 %2 %3;" : "+f"(*f), "=d"(*d), "=&l"(*l), "=h"(*h));
                     })"),
              testing::ContainsRegex("marker %r[0-9]+ %rd[0-9]+ %rd[0-9]+ %rs[0-9]+;"));
}

TEST(Ptx, RelaxedMathUsesTheSpecialFunctionUnit) {
  const std::string source = "kernel void k(global float2* p) { p[0] = sin(p[1]) / log(p[2]); }";
  EXPECT_THAT(Ptx(source, {}, "-cl-fast-relaxed-math"),
              AllOf(HasSubstr("sin.approx"), HasSubstr("lg2.approx"), HasSubstr("div.approx")));
  EXPECT_THAT(Ptx(source), Not(HasSubstr("approx")));
}

TEST(Ptx, TablesKeepThePaddingOfVectors) {
  EXPECT_THAT(
      Ptx("constant int3 t[2] = {(int3)(1, 0, 2), (int3)(3, 0, 4)}; kernel void k(global int* p) { *p = t[*p].z; }"),
      testing::ContainsRegex("= \\{1, (0, ){7}2, (0, ){7}3, (0, ){7}4"));
}

TEST(Ptx, AsksTheGpuWhereAGenericPointerPoints) {
  EXPECT_THAT(Ptx("kernel void k(global int* p, local int* t) { *p = !to_local(*p ? (int*)p : (int*)t); }"),
              HasSubstr("isspacep.shared"));
}

TEST(Ptx, ApproximatesOnlyWhereTheOptionsAllow) {
  const std::string source = "kernel void k(global float2* p) { p[0] = sqrt(p[1]) / p[2]; }";
  EXPECT_THAT(Ptx(source), AllOf(HasSubstr("sqrt.approx.f32"), HasSubstr("div.full.f32")));
  EXPECT_THAT(Ptx(source, {}, "-cl-fp32-correctly-rounded-divide-sqrt"),
              AllOf(HasSubstr("sqrt.rn.f32"), HasSubstr("div.rn.f32")));
}

TEST(Ptx, SpecialisingADivisorDoesNotMakeItExact) {
  EXPECT_THAT(Ptx("kernel void k(global float* p, int n) { *p /= n; }", {.integer_arguments = {{1, 3}}}),
              testing::ContainsRegex("div.full.f32\\s+%r[0-9]+, %r[0-9]+, %r[0-9]+;"));
}

TEST(Ptx, FlushesSubnormalsOnlyWhereThereAreNone) {
  EXPECT_THAT(Ptx("kernel void k(global float* p) { *p = rsqrt(p[1] * p[1] + 0.01f); }"),
              HasSubstr("rsqrt.approx.ftz"));
  EXPECT_THAT(Ptx("kernel void k(global float* p) { *p = rsqrt(p[1] * p[1] + p[2]); }"), Not(HasSubstr("ftz")));
}

TEST(Ptx, UsesTheReadOnlyCacheOnlyForBuffersThatNothingWrites) {
  const std::string source = "kernel void k(global int* a, global int* b) { a[get_global_id(0)] += *b; }";
  EXPECT_EQ(Count(Ptx(source, {.disjoint_buffers = true}), "ld.global.nc"), 1);
  EXPECT_EQ(Count(Ptx(source), "ld.global.nc"), 0);
}

TEST(Ptx, LoadsAreAsWideAsTheirAlignmentAllows) {
  const auto sum = [](const std::string& start) {
    return Ptx("kernel void k(global int* p) { int i = " + start + "; *p = p[i] + p[i + 1] + p[i + 2] + p[i + 3]; }",
               {.small_buffers = true, .whole_buffers = true});
  };
  EXPECT_EQ(Count(sum("4 * get_global_id(0)"), "ld.global"), 1);
  EXPECT_EQ(Count(sum("4 * get_global_id(0) + 2"), "ld.global"), 2);
  EXPECT_EQ(Count(sum("get_global_id(0)"), "ld.global"), 4);
}

TEST(Ptx, TablesMayPointAtEachOther) {
  EXPECT_THAT(Ptx("struct link { constant struct link* next; int x; }; constant struct link ring[2] = {{ring + 1, 1}, "
                  "{ring, 2}};"
                  "kernel void k(global int* p) { *p = ring[*p].next->x; }"),
              testing::ContainsRegex("\\.extern \\.global \\.align 8 \\.u64 __table[0-9]+\\[4\\];"));
}

TEST(Ptx, AtomicsAreOrderedAsAsked) {
  EXPECT_THAT(Ptx("kernel void k(global int* p) { atomic_inc(p); }"), Not(HasSubstr("fence")));
  EXPECT_THAT(Ptx("kernel void k(global atomic_int* p) { atomic_fetch_add(p, 1); }"), HasSubstr("fence.sc.gpu"));
}

TEST(Ptx, SubGroupsVoteOnlyAtBranchesOnWhichTheyMayPart) {
  const auto under = [](const std::string& condition) {
    return Ptx("kernel void k(global int* p, int n) { if (" + condition +
               ") *p = sub_group_shuffle(p[get_global_id(0)], 1); }");
  };
  EXPECT_THAT(under("n > 0"), AllOf(HasSubstr("shfl.sync"), Not(HasSubstr("vote"))));
  EXPECT_THAT(under("get_sub_group_local_id() < n"), HasSubstr("vote.sync.ballot"));
}

TEST(Ptx, OnlyLongGridsAreSliced) {
  const std::string source = "kernel void k(global int* p) { p[get_global_id(1)] = 0; }";
  EXPECT_GT(Count(Ptx(source, Exactly({1, 1 << 28, 1}, {1, 1, 1}, 2)), "param_1"), 1);
  EXPECT_EQ(Count(Ptx(source, Exactly({1, 1 << 10, 1}, {1, 1, 1}, 2)), "param_1"), 1);
}

TEST(Merging, GivesGuardedWorkItemsAWidePathTogether) {
  EXPECT_THAT(Tunings("kernel void k(global int* a, global int* b, int n) { int i = get_global_id(0); if (i < n) a[i] "
                      "= b[i] + 1; }",
                      Exactly({100'001, 1, 1}, {1, 1, 1})),
              HasTuningWhose(AllOf(HasSubstr("ld.global.nc.v4"), HasSubstr("st.global.v4"))));
}

TEST(Merging, SharesTheOperandsOfAMatrixProduct) {
  const std::vector<KernelCode> codes = Tunings(R"(
      kernel void k(global float* a, global float* b, global float* c) {
        int x = get_global_id(0), y = get_global_id(1);
        float sum = 0;
        for (int i = 0; i < 1024; ++i) sum += a[y * 1024 + i] * b[i * 1024 + x];
        c[y * 1024 + x] = sum;
      })",
                                                Exactly({1024, 1024, 1}, {1, 1, 1}, 2));
  EXPECT_THAT(codes, HasTuningWhose(testing::Truly(
                         [](const std::string& ptx) { return Count(ptx, "fma") >= 16 * Count(ptx, "ld.global"); })));
}

std::string Exchange(const std::string& qualifier, const std::string& barrier) {
  return "kernel void k(global int* p, " + qualifier + " local int* t) { int i = get_local_id(0); t[i] = p[i];" +
         barrier + "p[i] = t[255 - i]; }";
}

TEST(Merging, TurnsTheBarriersOfOneWarpIntoWarpBarriers) {
  EXPECT_THAT(Tunings(Exchange("", "barrier(CLK_LOCAL_MEM_FENCE);"), Exactly({4096, 1, 1}, {256, 1, 1})),
              AllOf(HasTuningWhose(HasSubstr("bar.sync")),
                    HasTuningWhose(AllOf(HasSubstr("bar.warp.sync"), Not(HasSubstr("bar.sync"))))));
}

TEST(Merging, LeavesKernelsAloneThatItWouldBreak) {
  for (const std::string& source :
       {Exchange("volatile", ""), Exchange("", "if (p[i]) barrier(CLK_LOCAL_MEM_FENCE);")}) {
    EXPECT_THAT(Tunings(source, Exactly({4096, 1, 1}, {256, 1, 1})),
                testing::Each(testing::Field(&KernelCode::threads_per_unit, 256)));
  }
}

// The back end verifies its IR after each stage.
TEST(Merging, TakesRandomKernels) {
  for (int seed = 0; seed < 8; ++seed) {
    const fuzz::RandomKernel random = fuzz::GenerateKernel(seed);
    const fuzz::Launch& launch = random.launch;
    LaunchAssumptions assumed =
        Exactly({launch.GlobalSize(0), launch.GlobalSize(1), launch.GlobalSize(2)},
                {launch.local_size[0], launch.local_size[1], launch.local_size[2]}, launch.dimensions);
    EXPECT_FALSE(Tunings(random.source, assumed).empty());
  }
}

}  // namespace
}  // namespace heddle
