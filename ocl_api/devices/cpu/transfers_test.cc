#include "ocl_api/devices/cpu/transfers.h"

#include <algorithm>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace heddle::cpu {
namespace {

class TransfersTest : public testing::TestWithParam<uint64_t> {
 protected:
  std::vector<uint8_t> Noise(size_t bytes) {
    std::vector<uint8_t> noise(bytes);
    std::ranges::generate(noise, std::ref(random));
    return noise;
  }

  std::minstd_rand random{1};
  Transfers transfers{task::Pool::Create(3), GetParam()};
};

uint64_t AddressOf(const uint8_t& byte) { return reinterpret_cast<uintptr_t>(&byte); }

TEST_P(TransfersTest, CopiesAnySizeAtAnyAlignment) {
  for (const size_t bytes : {1, 63, 64, 4097, 700'001}) {
    const std::vector<uint8_t> from = Noise(bytes + 5);
    std::vector<uint8_t> to = Noise(bytes + 40);
    std::vector<uint8_t> expected = to;
    std::copy_n(&from[5], bytes, &expected[19]);
    transfers.Copy({{AddressOf(from[5])}, {AddressOf(to[19])}, {bytes, 1, 1}});
    EXPECT_TRUE(to == expected) << bytes;
  }
}

TEST_P(TransfersTest, CopiesBoxes) {
  for (int trial = 0; trial < 30; ++trial) {
    const Extent extent = {1 + random() % 50, 1 + random() % 400, 1 + random() % 8};
    const auto pitches = [&] {
      const uint64_t row = extent[0] + random() % 2;
      return hal::Location{.row_pitch = row, .slice_pitch = row * (extent[1] + random() % 2)};
    };
    hal::Copy copy = {pitches(), pitches(), extent};
    const std::vector<uint8_t> from = Noise(copy.source.slice_pitch * extent[2]);
    std::vector<uint8_t> to(copy.destination.slice_pitch * extent[2]);
    std::vector<uint8_t> expected = to;
    for (uint64_t z = 0; z < extent[2]; ++z) {
      for (uint64_t y = 0; y < extent[1]; ++y) {
        std::copy_n(&from[z * copy.source.slice_pitch + y * copy.source.row_pitch], extent[0],
                    &expected[z * copy.destination.slice_pitch + y * copy.destination.row_pitch]);
      }
    }
    copy.source.address = AddressOf(from[0]);
    copy.destination.address = AddressOf(to[0]);
    transfers.Copy(copy);
    EXPECT_TRUE(to == expected) << trial;
  }
}

TEST_P(TransfersTest, FillsWithEveryPatternSize) {
  for (uint32_t pattern_bytes = 1; pattern_bytes <= 128; pattern_bytes *= 2) {
    for (const uint64_t repeats : {1, 3, 5001}) {
      std::vector<uint8_t> memory(pattern_bytes * repeats + 16);
      std::vector<uint8_t> expected = memory;
      hal::Fill fill = {{AddressOf(memory[7])}, {pattern_bytes * repeats, 1, 1}, pattern_bytes};
      for (size_t i = 0; i < pattern_bytes; ++i) fill.pattern[i] = static_cast<std::byte>(i + 1);
      for (size_t i = 0; i < fill.extent[0]; ++i) expected[7 + i] = i % pattern_bytes + 1;
      transfers.Fill(fill);
      EXPECT_TRUE(memory == expected) << pattern_bytes << " x " << repeats;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(AroundAndThroughTheCaches, TransfersTest, testing::Values(0, UINT64_MAX));

}  // namespace
}  // namespace heddle::cpu
