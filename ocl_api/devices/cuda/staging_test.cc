#include "ocl_api/devices/cuda/staging.h"

#include <map>
#include <random>

#include "gtest/gtest.h"

namespace heddle::cuda {
namespace {

// From each source address to where that byte goes.
void AddMoves(const hal::Copy& copy, std::multimap<uint64_t, uint64_t>& moves) {
  for (uint64_t i = 0; i < Volume(copy.extent); ++i) {
    const uint64_t x = i % copy.extent[0];
    const uint64_t y = i / copy.extent[0] % copy.extent[1];
    const uint64_t z = i / copy.extent[0] / copy.extent[1];
    const auto at = [&](const hal::Location& side) {
      return side.address + x + y * side.row_pitch + z * side.slice_pitch;
    };
    moves.emplace(at(copy.source), at(copy.destination));
  }
}

TEST(SplitCopy, MovesTheSameBytesInPiecesThatFit) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Extent extent = {1 + random() % 6, 1 + random() % 5, 1 + random() % 4};
    const auto side = [&] {
      const uint64_t row = extent[0] + random() % 2;
      return hal::Location{random() % 100, false, row, row * (extent[1] + random() % 2)};
    };
    const hal::Copy copy = {side(), side(), extent};
    const uint64_t max_bytes = 1 + random() % 50;
    std::multimap<uint64_t, uint64_t> whole;
    std::multimap<uint64_t, uint64_t> in_pieces;
    AddMoves(copy, whole);
    for (const hal::Copy& piece : SplitCopy(copy, max_bytes)) {
      ASSERT_LE(Volume(piece.extent), max_bytes);
      AddMoves(piece, in_pieces);
    }
    ASSERT_EQ(in_pieces, whole);
  }
}

}  // namespace
}  // namespace heddle::cuda
