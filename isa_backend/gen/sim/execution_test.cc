// What Intel's compiler seldom or never emits. testing/intel_sim covers the rest with its real output.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <fstream>

#include "isa_backend/gen/sim/test_gpu.h"

namespace heddle::gen::sim {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<uint32_t> Evaluate(const std::string& assembly) { return TestGpu("skl").Evaluate(assembly); }

TEST(ExecutionTest, ScalarResults) {
  const std::string with = "mov (8) r4<1>:ud ";
  const std::pair<std::string, uint32_t> kCases[] = {
      {with + "0xF0000000:ud\nadd (8) (sat)r10<1>:ud r4<8;8,1>:ud r4<8;8,1>:ud", 0xffffffff},
      {with + "0x80000000:ud\nmov (8) (sat)r10<1>:d -r4<8;8,1>:d", 0x7fffffff},
      {with + "0xFFFFFFFF:ud\navg (8) r10<1>:ud r4<8;8,1>:ud 2:uw", 0x80000001},
      {with + "0xFFFFFFFF:ud\ncmp (8) (gt)f0.0 r10<1>:d r4<8;8,1>:ud -1:d", 0xffffffff},
      {with + "0xFFFF0000:ud\nfbh (8) r10<1>:ud r4<8;8,1>:d", 16},
      {with + "4:uw\nmov (8) r5<1>:d 0xC0:w\nbfe (8) r10<1>:d r4<2;1>:d r4<2;1>:d r5<1>:d", 0xfffffffc},
      {with + "4:uw\nbfi1 (8) r5<1>:ud r4<8;8,1>:ud 8:uw\nbfi2 (8) r10<1>:ud r5<2;1>:ud r4<2;1>:ud r4<1>:ud", 0x404},
      {with + "0:uw\nmath.iqot (8) r10<1>:ud r1<8;8,1>:ud r4<8;8,1>:ud", 0xffffffff},
      {with + "0x7FC00000:ud\nmov (8) r10<1>:d r4<8;8,1>:f", 0},
      {with + "0x7FC00000:ud\nsel (8) (ge)f0.0 r10<1>:f r4<8;8,1>:f 1.0:f", 0x3f800000},
      {with + "0x4F000000:ud\nmov (8) r10<1>:d r4<8;8,1>:f", 0x7fffffff},
      {"mov (8) r10<1>:f 0xB0B0B0B0:vf", 0xbf800000},
      {"mov (8) acc0<1>:f 2.0:f\nmov (8) r4<1>:f 3.0:f\nmac (8) r10<1>:f r4<8;8,1>:f 2.0:f", 0x41000000},
  };
  for (const auto& [assembly, result] : kCases) EXPECT_THAT(Evaluate(assembly), Each(result)) << assembly;
}

TEST(ExecutionTest, ControlRegisterSetsRoundingAndDenormals) {
  const auto under = [](const std::string& bits, const std::string& assembly) {
    return Evaluate("(W) mov (1) cr0.0<1>:ud " + bits + ":ud {Switch}\n" + assembly)[0];
  };
  const std::string inexact = "mov (8) r4<1>:f -1.0:f\nadd (8) r10<1>:f r4<8;8,1>:f -1.0e-10:f";
  EXPECT_EQ(under("0x00", inexact), 0xbf800000);
  EXPECT_EQ(under("0x10", inexact), 0xbf800000);
  EXPECT_EQ(under("0x20", inexact), 0xbf800001);
  const std::string tiny = "mov (8) r4<1>:ud 0x80000003:ud\n";
  EXPECT_EQ(under("0x80", tiny + "mul (8) r10<1>:f r4<8;8,1>:f 2.0:f"), 0x80000006);
  EXPECT_EQ(under("0x00", tiny + "mul (8) r10<1>:f r4<8;8,1>:f 2.0:f"), 0x80000000);
  EXPECT_EQ(under("0x00", tiny + "mov (8) r10<1>:f r4<8;8,1>:f"), 0x80000003);
}

TEST(ExecutionTest, HostRoundingNeitherMattersNorChanges) {
  std::fesetround(FE_UPWARD);
  EXPECT_THAT(Evaluate("mov (8) r4<1>:f 1.0:f\nadd (8) r10<1>:f r4<8;8,1>:f 1.0e-10:f"), Each(0x3f800000));
  volatile float tiny = 1e-10F;
  EXPECT_GT(1 + tiny, 1);
  std::fesetround(FE_TONEAREST);
}

// Each channel sums the odd numbers below its own number.
TEST(ExecutionTest, LoopsWithBreakAndContinue) {
  EXPECT_THAT(Evaluate(R"(
      mov (8) r10<1>:d 0:w
      mov (8) r4<1>:d -1:w
    Head:
      add (8) r4<1>:d r4<8;8,1>:d 1:w
      cmp (8) (ge)f0.0 null<1>:d r4<8;8,1>:d r1<8;8,1>:d
      (f0.0) break (8) End End
      and (8) (eq)f0.0 null<1>:d r4<8;8,1>:d 1:w
      (f0.0) cont (8) End End
      add (8) r10<1>:d r10<8;8,1>:d r4<8;8,1>:d
    End:
      while (8) Head)"),
              ElementsAre(0, 0, 1, 1, 4, 4, 9, 9));
}

TEST(ExecutionTest, ForwardGotoReadsItsPredicateByGeneration) {
  const std::string assembly = R"(
      mov (8) r10<1>:d 0:w
      cmp (8) (lt)f0.0 null<1>:d r1<8;8,1>:d 3:w
      (f0.0) goto (8) Join Join
      mov (8) r10<1>:d 1:w
    Join:
      join (8) End
    End:)";
  EXPECT_THAT(TestGpu("skl").Evaluate(assembly), ElementsAre(1, 1, 1, 0, 0, 0, 0, 0));
  EXPECT_THAT(TestGpu("tgllp").Evaluate(assembly), ElementsAre(0, 0, 0, 1, 1, 1, 1, 1));
}

TEST(ExecutionTest, BackwardGotoAndDivergentReturns) {
  EXPECT_THAT(Evaluate(R"(
      mov (8) r10<1>:d 0:w
      (W) jmpi Head
    Function:
      add (8) r10<1>:d r10<8;8,1>:d 1:w
      and (8) (eq)f1.0 null<1>:d r1<8;8,1>:d 1:w
      (f1.0) ret (8) r20.0
      add (8) r10<1>:d r10<8;8,1>:d 9:w
      ret (8) r20.0
    Head:
      call (8) r20.0 Function
      cmp (8) (lt)f0.0 null<1>:d r10<8;8,1>:d r1<8;8,1>:d
      (f0.0) goto.b (8) Next Head
    Next:
      join (8) End
    End:)"),
              ElementsAre(1, 10, 2, 10, 4, 10, 6, 10));
}

TEST(ExecutionTest, DescriptorsInTheAddressRegister) {
  TestGpu gpu("skl");
  gpu.data[9] = 77;
  EXPECT_THAT(gpu.Evaluate("mov (8) r4<1>:d 36:w\n(W) mov (1) a0.0<1>:ud 0x02106E00:ud\nsend (8) r10 r4 0xC a0.0"),
              Each(77));
}

TEST(ExecutionTest, ChangedCodeIsDecodedAgain) {
  TestGpu gpu("tgllp");
  EXPECT_THAT(gpu.Evaluate("mov (8) r10<1>:d 1:w"), Each(1));
  EXPECT_THAT(gpu.Evaluate("mov (8) r10<1>:d 2:w"), Each(2));
}

TEST(ExecutionTest, AThreadThatSpinsLetsTheOthersRun) {
  TestGpu gpu("skl");
  gpu.descriptor.threads = gpu.walker.threads[0] = 2;
  EXPECT_THAT(gpu.Evaluate(R"(
      mov (8) r10<1>:d 5:w
      (W) cmp (1) (ne)f0.0 null<1>:d r1<0;1,0>:d 0:w
      (W&f0.0) jmpi End
      mov (8) r4<1>:d 32:w
    Spin:
      send (8) r10 r4 0xC 0x02106E00
      cmp (8) (eq)f0.0 null<1>:d r10<8;8,1>:d 0:w
      (f0.0) while (8) Spin
    End:)"),
              Each(5));
}

TEST(ExecutionTest, OutOfBoundsReadsZeroDropsWritesAndIsReported) {
  TestGpu gpu("skl", {.report_bounds = true});
  std::ranges::fill(std::span(gpu.data.data(), 2 * TestGpu::kDataDwords), 9);
  EXPECT_THAT(gpu.Evaluate(R"(
      add (8) r4<1>:d r2<8;8,1>:d 244:w
      send (8) r10 r4 0xC 0x02106E00
      sends (8) null r4 r1 0x4C 0x02026E00)"),
              ElementsAre(9, 9, 9, 0, 0, 0, 0, 0));
  EXPECT_THAT(std::span(&gpu.data[61], 5), ElementsAre(0, 1, 2, 9, 9));
  EXPECT_THAT(gpu.log, AllOf(HasSubstr("10 accesses out of bounds"), HasSubstr("byte 256 of a surface of 256")));
}

TEST(ExecutionTest, StatisticsSumOverThreads) {
  const std::string path = testing::TempDir() + "stats.json";
  TestGpu gpu("skl", {.stats_path = path});
  gpu.descriptor.threads = gpu.walker.threads[0] = 2;
  gpu.walker.end_group = {3, 1, 1};
  ASSERT_EQ(gpu.Run("send (8) r4 r2 0xC 0x02106E00\n(W) sends (8) null r0 r4 0x4A 0x020F0000"), 0) << gpu.log;
  std::string line;
  std::getline(std::ifstream(path), line);
  EXPECT_THAT(line, HasSubstr(R"("threads": 6, "instructions": 24, "sends": 18, "bytes_read": 192, )"
                              R"("bytes_written": 0, "local_bytes": 0, "scratch_bytes": 192)"));
}

TEST(ExecutionTest, TraceShowsCommandsAndInstructions) {
  TestGpu gpu("skl", {.trace = true});
  gpu.walker.right_mask = 7;
  ASSERT_EQ(gpu.Run("mov (8) r4<1>:d 1:w"), 0);
  EXPECT_THAT(gpu.log, AllOf(HasSubstr("GPGPU_WALKER"), HasSubstr("mov (8|M0) r4.0<1>:d 1:w  // channels 0x7")));
}

TEST(ExecutionTest, CommandsComputeInRegisters) {
  TestGpu gpu("skl");
  // clang-format off
  gpu.extra_commands = {0x11000003, 0x2600, 0x50, 0x2608, 0x03,
                        0x0d000003, 0x08008000, 0x08008401, 0x10300000, 0x18000831,
                        0x15000001, 0x2610, 0xb118,
                        0x12000002, 0xb118, TestGpu::kDataAddress, 0};
  // clang-format on
  ASSERT_EQ(gpu.Run("nop"), 0) << gpu.log;
  EXPECT_EQ(gpu.data[0], 0x53);
}

TEST(ExecutionTest, NoExecuteRunsOnlyCommands) {
  TestGpu gpu("skl", {.execute = false});
  gpu.extra_commands = {0x7a000004, 0x4000, TestGpu::kDataAddress, 0, 42, 0};
  EXPECT_EQ(gpu.Run("illegal"), 0);
  EXPECT_EQ(gpu.data[0], 42);
}

}  // namespace
}  // namespace heddle::gen::sim
