#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cerrno>

#include "absl/strings/str_cat.h"
#include "isa_backend/gen/sim/test_gpu.h"

namespace heddle::gen::sim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Empty if the kernel runs.
std::string Refusal(TestGpu& gpu, const std::string& assembly) {
  const int error = gpu.Run(assembly);
  EXPECT_EQ(error, gpu.log.empty() ? 0 : EIO);
  return gpu.log;
}

std::string Refusal(std::string_view product, const std::string& assembly) {
  TestGpu gpu(product);
  return Refusal(gpu, assembly);
}

TEST(RefusalTest, NamesKernelOffsetAndInstruction) {
  EXPECT_THAT(Refusal("skl", "mov (8) r4<1>:uq 0x7000000:ud\nsend (8) r6 r4 0xC 0x041401FF"),
              AllOf(HasSubstr("kernel at 0x202000"), HasSubstr("offset 0x0010: send (8|M0) r6"),
                    HasSubstr("unmapped address 0x7000000")));
}

TEST(RefusalTest, WhatTheOlderGenerationsLack) {
  constexpr char kLocalRead[] = "send (8) r10 r2 0xC 0x02106EFE";
  TestGpu haswell("hsw");
  haswell.descriptor.local_memory_bytes = 4096;
  EXPECT_EQ(Refusal(haswell, std::string("(W) mov (1) sr0.2<1>:uw r0.1<0;1,0>:uw\n") + kLocalRead), "");
  EXPECT_THAT(Refusal(haswell, kLocalRead), HasSubstr("sr0.1 does not have the index"));
  EXPECT_THAT(Refusal("ivb", kLocalRead), HasSubstr("is not modelled"));
  EXPECT_THAT(Refusal("hsw", "send (8) r10 r2 0xC 0x02106EFF"), HasSubstr("may be stateless"));
  EXPECT_THAT(Refusal("hsw", "send (8) r6 r4 0xC 0x041401FF"), HasSubstr("is not modelled"));
  EXPECT_THAT(Refusal("bdw", "send (8) r10 r2 0xC 0x02115E00"), HasSubstr("need a header"));
  EXPECT_THAT(Refusal("skl", "(W) send (8) r10 r0 0xA 0x021842FE"), HasSubstr("no block messages"));
}

TEST(RefusalTest, HangsTheContextAndNoOther) {
  TestGpu gpu("skl");
  gpu.extra_commands = {0x7a000004, 0x4000, TestGpu::kDataAddress, 0, 42, 0};
  EXPECT_EQ(gpu.Run("illegal"), EIO);
  EXPECT_EQ(gpu.Run("nop"), EIO);
  EXPECT_EQ(gpu.data[0], 0);
  drm_i915_reset_stats resets = {};
  ASSERT_EQ(gpu.node().Ioctl(DRM_IOCTL_I915_GET_RESET_STATS, &resets), 0);
  EXPECT_EQ(resets.batch_active, 1);
  EXPECT_EQ(gpu.data[0], 42) << "once the driver knows of the hang, nothing is left for it to wait for";

  drm_i915_gem_context_create context = {};
  ASSERT_EQ(gpu.node().Ioctl(DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &context), 0);
  gpu.before_submission = [&](drm_i915_gem_execbuffer2& request, auto) { request.rsvd1 = context.ctx_id; };
  EXPECT_EQ(gpu.Run("nop"), 0);
}

TEST(RefusalTest, CompressedBytesUntilTheyAreResolved) {
  const std::string write = "sends (8) null r2 r1 0x4C 0x02026E00", read = "send (8) r6 r2 0xC 0x02106E00";
  const std::string stateless_read = "mov (8) r4<1>:uq 0x100000:ud\nsend (8) r6 r4 0xC 0x041401FF";
  const auto after_compressed_write = [&](const std::string& assembly) {
    TestGpu gpu("skl");
    gpu.auxiliary_mode = 5;
    EXPECT_EQ(Refusal(gpu, write + "\n" + read), "");
    gpu.auxiliary_mode = 0;
    return Refusal(gpu, assembly);
  };
  EXPECT_THAT(after_compressed_write(stateless_read), HasSubstr("has not been resolved"));
  EXPECT_THAT(after_compressed_write(read), HasSubstr("has not been resolved"));
  EXPECT_EQ(after_compressed_write(write + "\n" + stateless_read), "");
}

TEST(RefusalTest, BadInstructions) {
  const std::pair<const char*, const char*> kCases[] = {
      {"illegal", "illegal opcode"},
      {"mov (16) r4<1>:d r6<16;8,2>:d", "next register"},
      {"cmpn (8) (lt)f0.0 null<1>:f r4<8;8,1>:f r5<8;8,1>:f", "opcode is not modelled"},
      {"add (8) (ov)f0.0 r4<1>:d r4<8;8,1>:d 1:w", "modifier is not modelled"},
      {"(W) mov (1) r4<1>:ud dbg0.0<0;1,0>:ud", "file is not modelled"},
      {"(W) mov (1) r4<1>:ud sr0.0<0;1,0>:ud", "place in the hardware is not modelled"},
      {"(W) or (1) cr0.0<1>:ud cr0.0<0;1,0>:ud 1:uw {Switch}", "alternate floating-point mode"},
      {"(W) mov (1) a0.0<1>:uw 4090:uw\nmov (8) r4<1>:w r[a0.0]<8;8,1>:w", "indirect operand is out of range"},
      {"(W) mov (1) a0.0<1>:uw 66:uw\nmov (8) r4<1>:d r[a0.0]<8;8,1>:d", "indirect operand is misaligned"},
      {"(W) jmpi 24", "no instruction of the kernel starts at the target"},
  };
  for (const auto& [assembly, reason] : kCases) EXPECT_THAT(Refusal("skl", assembly), HasSubstr(reason));
}

TEST(RefusalTest, BadMessages) {
  const std::pair<const char*, const char*> kCases[] = {
      {"send (8) null r4 0x6 0x02000000", "is not modelled"},
      {"send (8) r4 r2 0xC 0x02206E00", "lengths"},
      {"send (8) r4 r1 0xC 0x02106E00", "address 0x1 is not a multiple of 4"},
      {"send (8) r4 r2 0xC 0x02106EF5", "surface 245: the index is reserved"},
      {"send (8) r4 r2 0x2 0x0243A000", "needs an image"},
      {"(W) send (8) r4 r0 0xA 0x021D0020", "past the thread's 1024 bytes of scratch"},
      {"(W) send (1) null r0 0x3 0x02000004", "enables no barrier"},
  };
  for (const auto& [assembly, reason] : kCases) EXPECT_THAT(Refusal("skl", assembly), HasSubstr(reason));
}

TEST(RefusalTest, OnlyWhatRunsIsRefused) { EXPECT_EQ(Refusal("skl", "(W) jmpi L\nillegal\nL:"), ""); }

TEST(RefusalTest, BarriersThatCannotComplete) {
  const std::string signal = "(W) send (1) null r0 0x3 0x02000004\n", wait = "(W) wait n0.0<0;1,0>:ud\n";
  const std::string skip_second = "(W) cmp (1) (ne)f0.0 null<1>:d r1<0;1,0>:d 0:w\n(W&f0.0) jmpi L\n";
  const auto refusal = [](const std::string& assembly) {
    TestGpu gpu("skl");
    gpu.descriptor.barrier = true;
    gpu.descriptor.threads = gpu.walker.threads[0] = 2;
    return Refusal(gpu, assembly);
  };
  EXPECT_EQ(refusal(signal + wait + signal + wait), "");
  EXPECT_THAT(refusal(skip_second + signal + wait + "L:"),
              AllOf(HasSubstr("wait"), HasSubstr("cannot complete: 1 of 2 threads")));
  EXPECT_THAT(refusal(wait), HasSubstr("cannot complete: 0 of 2 threads"));
  EXPECT_THAT(refusal(signal + signal), HasSubstr("twice"));
  EXPECT_THAT(refusal("(W) send (1) null r1 0x3 0x02000004"), HasSubstr("not the work-group's"));
}

TEST(RefusalTest, MissingScoreboardWaits) {
  const std::string load = "send.dc1 (8) r4 r2 null 0x0 0x02106E00 {$3}\n";
  const std::string write = "mov (8) r4<1>:d 0:w\n", other = "mov (8) r9<1>:d 0:w\n";
  // The code, up to its last instruction's options, and the wait that this needs.
  const std::pair<std::string, std::string> kCases[] = {
      {load + "mov (8) r5<1>:d r4<8;8,1>:d", "$3.dst"},
      {load + "mov (8) r4<1>:d 0:w", "$3.dst"},
      {load + "mov (8) r2<1>:d 0:w", "$3.src"},
      {load + "sync.nop null {$3.src}\nmov (8) r5<1>:d r4<8;8,1>:d", "$3.dst"},
      {"math.inv (8) r4<1>:f r1<8;8,1>:f {$0}\nmov (8) r5<1>:f r4<8;8,1>:f", "$0.dst"},
      {write + "mov (8) r5<1>:d r4<8;8,1>:d", "@1"},
      {write + other + "sync.nop null\nmov (8) r5<1>:d r4<8;8,1>:d", "@2"},
      {"(W) mov (1) a0.0<1>:uw 128:uw\n" + write + "mov (8) r5<1>:d r[a0.0]<8;8,1>:d", "@1"},
  };
  for (const auto& [assembly, wait] : kCases) {
    EXPECT_THAT(Refusal("tgllp", assembly), HasSubstr("missing scoreboard wait: needs " + wait));
    EXPECT_EQ(Refusal("tgllp", absl::StrCat(assembly, " {", wait, "}")), "");
  }
  EXPECT_THAT(Refusal("tgllp", write + other + "mov (8) r5<1>:d r4<8;8,1>:d {@3}"), HasSubstr("needs @2"));
  EXPECT_THAT(Refusal("tgllp", "mov (8) r5<1>:d r4<8;8,1>:d\n" + load), HasSubstr("needs @1"));
  EXPECT_THAT(Refusal("tgllp", "send.dc1 (8) r4 r2 null 0x0 0x02106E00"), HasSubstr("token"));
  EXPECT_EQ(Refusal("tgllp", "(W) mov (1) r4.0<1>:d 0:w\n(W) mov (1) r5<1>:d r4.1<0;1,0>:d"), "");
}

TEST(RefusalTest, BadBatches) {
  const std::pair<void (*)(TestGpu&), const char*> kCases[] = {
      {[](TestGpu& gpu) { gpu.extra_commands = {0x7b000005, 4, 3, 0, 1, 0, 0}; },
       "command 0x7b000005 at 0x2000c0: the command is not"},
      {[](TestGpu& gpu) { gpu.extra_commands = {0x7a000003}; }, "PIPE_CONTROL has 5 dwords, not 6"},
      {[](TestGpu& gpu) { gpu.extra_commands = {0x18800101, 0x9000, 0}; }, "unmapped address 0x9000"},
      {[](TestGpu& gpu) { gpu.extra_commands = {0x7a000004, 0x4000, 0x9000, 0, 0, 0}; }, "unmapped address 0x9000"},
      {[](TestGpu& gpu) { gpu.extra_commands = {0x0e004002, 1, TestGpu::kDataAddress, 0}; }, "semaphore"},
      {[](TestGpu& gpu) { gpu.extra_commands = {0x15000001, 0x2400, 0x2600}; }, "register 0x2400 is not modelled"},
      {[](TestGpu& gpu) { gpu.pipeline.mask = 0; }, "GPGPU pipeline"},
      {[](TestGpu& gpu) { gpu.walker.descriptor = 1; }, "was not loaded"},
      {[](TestGpu& gpu) { gpu.walker.threads[0] = 2; }, "number of threads"},
      {[](TestGpu& gpu) { gpu.walker.payload_bytes = 32; }, "shorter than"},
      {[](TestGpu& gpu) { gpu.descriptor.local_memory_bytes = 128 << 10; }, "more local memory"},
      {[](TestGpu& gpu) { gpu.descriptor.kernel_offset = 0x10000; }, "the kernel at offset 0x10000 lies outside"},
  };
  for (const auto& [spoil, reason] : kCases) {
    TestGpu gpu("skl");
    spoil(gpu);
    EXPECT_THAT(Refusal(gpu, "nop"), HasSubstr(reason));
  }
}

TEST(RefusalTest, ABatchThatJumpsToItself) {
  TestGpu gpu("skl", {.hang_after_millions = 1});
  gpu.extra_commands = {0x18800101, 0x2000c0, 0};
  EXPECT_THAT(Refusal(gpu, "nop"), HasSubstr("at 0x2000c0: the batch has not ended after 1 million commands"));
}

TEST(RefusalTest, BadSubmissionsLeaveTheContextAlive) {
  using Objects = std::span<drm_i915_gem_exec_object2>;
  const std::pair<void (*)(drm_i915_gem_execbuffer2&, Objects), int> kCases[] = {
      {[](auto&, Objects objects) { objects[0].handle = 99; }, ENOENT},
      {[](auto&, Objects objects) { objects[0].offset = uint64_t{1} << 47; }, EINVAL},
      {[](auto&, Objects objects) { objects[0].offset += 64; }, EINVAL},
      {[](auto&, Objects objects) { objects[0].offset = objects[1].offset + 4096; }, EINVAL},
      {[](auto&, Objects objects) { objects[0].offset = uint64_t{1} << 32; }, EINVAL},
      {[](auto& request, Objects) { request.batch_start_offset = 4; }, EINVAL},
      {[](auto& request, Objects) { request.flags = I915_EXEC_BLT; }, EINVAL},
  };
  TestGpu gpu("skl");
  for (const auto& [spoil, error] : kCases) {
    gpu.before_submission = spoil;
    EXPECT_EQ(gpu.Run("nop"), error) << gpu.log;
  }
  gpu.before_submission = nullptr;
  EXPECT_EQ(gpu.Run("nop"), 0);
}

}  // namespace
}  // namespace heddle::gen::sim
