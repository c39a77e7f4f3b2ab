#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "gpu_hw/commands.h"
#include "gpu_hw/state.h"

namespace heddle::hw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Structure>
std::vector<uint32_t> Packed(const Structure& structure, const Generation& generation = kGen9) {
  std::vector<uint32_t> dwords(DwordsOf<Structure>(generation), 0xdeadbeef);
  EXPECT_EQ(Pack(generation, structure, dwords), absl::OkStatus());
  EXPECT_EQ(Print(generation, Unpack<Structure>(generation, dwords)), Print(generation, structure));
  return dwords;
}

template <typename Structure>
std::string Refusal(const Structure& structure) {
  std::vector<uint32_t> dwords(DwordsOf<Structure>(kGen9));
  return std::string(Pack(kGen9, structure, dwords).message());
}

TEST(LayoutsTest, PacksAFieldThatSpansTwoDwords) {
  EXPECT_THAT(Packed(PipeControl{.stall = true,
                                 .write = PipeControl::Write::kImmediate,
                                 .address = 0x7f12'3456'7890,
                                 .immediate = 0x8000'0001'0000'0002}),
              ElementsAre(0x7a000004, 0x104000, 0x34567890, 0x7f12, 2, 0x80000001));
}

TEST(LayoutsTest, StoresCountsLessOne) {
  EXPECT_THAT(Packed(GpgpuWalker{.payload_bytes = 0x80,
                                 .payload_offset = 0x1c0,
                                 .threads = {8, 1, 1},
                                 .width = GpgpuWalker::Width::kSimd32,
                                 .end_group = {5, 6, 7},
                                 .right_mask = 1}),
              ElementsAre(0x7105000d, 0, 0x80, 0x1c0, 0x80000007, 0, 0, 5, 0, 0, 6, 0, 7, 1, 0xffffffff));
}

TEST(LayoutsTest, LengthsFollowTheGeneration) {
  EXPECT_EQ(Packed(StateBaseAddress(), kGen9)[0], 0x61010011);
  EXPECT_EQ(Packed(StateBaseAddress(), kGen12Lp)[0], 0x61010014);
  EXPECT_THAT(Packed(PipelineSelect()), ElementsAre(0x69040302));
}

TEST(LayoutsTest, Gen7HasShortAddresses) {
  EXPECT_THAT(Packed(PipeControl{.write = PipeControl::Write::kImmediate, .address = 0x1230, .immediate = 7}, kGen7),
              ElementsAre(0x7a000003, 0x4000, 0x1230, 7, 0));
  EXPECT_THAT(Packed(GpgpuWalker{.threads = {8, 1, 1}, .end_group = {5, 6, 7}, .right_mask = 1}, kGen75),
              ElementsAre(0x71050009, 0, 7, 0, 5, 0, 6, 0, 7, 1, 0xffffffff));
}

TEST(LayoutsTest, EachGenerationCountsScratchAndLocalMemoryItsOwnWay) {
  const auto codes = [](const Generation& generation) {
    InterfaceDescriptor descriptor;
    descriptor.SetLocalMemoryBytes(generation, 9000);
    const MediaVfeState front_end = {.scratch_bytes = MediaVfeState::RoundScratchBytes(generation, 5000)};
    return std::pair(Packed(front_end, generation)[1],
                     Packed(descriptor, generation)[HasWideAddresses(generation) ? 6 : 5] >> 16);
  };
  EXPECT_THAT(codes(kGen7), testing::Pair(4, 4));
  EXPECT_THAT(codes(kGen75), testing::Pair(2, 4));
  EXPECT_THAT(codes(kGen8), testing::Pair(3, 4));
  EXPECT_THAT(codes(kGen9), testing::Pair(3, 5));
}

TEST(LayoutsTest, RefusesValuesThatDoNotFit) {
  EXPECT_THAT(Refusal(GpgpuWalker{.threads = {65, 1, 1}}), HasSubstr("GPGPU_WALKER: threads_x cannot be 0x41"));
  EXPECT_THAT(Refusal(GpgpuWalker{.threads = {1, 0, 1}}), HasSubstr("threads_y"));
  EXPECT_THAT(Refusal(InterfaceDescriptor{.kernel_offset = 32}), HasSubstr("kernel_offset"));
  EXPECT_THAT(Refusal(BatchBufferStart{.address = uint64_t{1} << 48}), HasSubstr("address"));
}

TEST(LayoutsTest, BufferSizesSurviveTheirThreeFields) {
  for (const uint64_t count : {1ULL, 128ULL, 129ULL, 1ULL << 21, (1ULL << 21) + 1, 1ULL << 32}) {
    SurfaceState state = {.type = SurfaceState::Type::kBuffer};
    state.SetBufferElements(count);
    EXPECT_EQ(Unpack<SurfaceState>(kGen9, Packed(state)).BufferElements(), count);
  }
}

}  // namespace
}  // namespace heddle::hw
