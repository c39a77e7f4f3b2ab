// CLBlast's GEMM with sub-group shuffles. It asks for no sub-group size, but takes 8 for granted on Intel's GPUs and 32
// on NVIDIA's, and shuffles only if each work-item has that many columns.

#include <clblast.h>

#include <bit>
#include <unordered_map>

#include "testing/device/fixture.h"

namespace heddle {
namespace {

using Parameters = std::unordered_map<std::string, size_t>;

Parameters ShuffleTuning(size_t columns, size_t vector_width) {
  const size_t rows_of_items = 64 / columns;
  return {{"GEMMK", 1},
          {"KREG", 4},
          {"KWG", 1},
          {"KWI", 1},
          {"MWG", 64},
          {"NWG", 64},
          {"MDIMA", 32},
          {"MDIMC", 32},
          {"NDIMB", rows_of_items},
          {"NDIMC", rows_of_items},
          {"SA", 0},
          {"SB", 0},
          {"STRM", 0},
          {"STRN", 0},
          {"VWM", 2},
          {"VWN", vector_width}};
}

// Small whole numbers, whose products and sums are exact.
Ints Matrix(size_t size, int period) {
  Ints bits(size);
  for (size_t i = 0; i < size; ++i) bits[i] = std::bit_cast<int>(static_cast<float>(i * i % period));
  return bits;
}

class ShuffleGemm : public DeviceTest, public testing::WithParamInterface<std::pair<size_t, size_t>> {};

TEST_P(ShuffleGemm, MatchesTheHost) {
  using clblast::Precision, clblast::StatusCode, clblast::Transpose;
  constexpr size_t kSide = 64;
  const auto [columns, vector_width] = GetParam();
  ASSERT_EQ(clblast::OverrideParameters(device, "Xgemm", Precision::kSingle, ShuffleTuning(columns, vector_width)),
            StatusCode::kSuccess);
  ASSERT_EQ(clblast::OverrideParameters(device, "GemmRoutine", Precision::kSingle, {{"XGEMM_MIN_INDIRECT_SIZE", 0}}),
            StatusCode::kSuccess);
  const Ints a = Matrix(kSide * kSide, 23);
  const Ints b = Matrix(kSide * kSide, 19);
  const cl_mem c = Upload(Ints(kSide * kSide));
  ASSERT_EQ(clblast::Gemm(clblast::Layout::kRowMajor, Transpose::kNo, Transpose::kNo, kSide, kSide, kSide, 1.0F,
                          Upload(a), 0, kSide, Upload(b), 0, kSide, 0.0F, c, 0, kSide, &queue),
            StatusCode::kSuccess);

  Ints wanted(kSide * kSide);
  for (size_t i = 0; i < wanted.size(); ++i) {
    float sum = 0;
    for (size_t k = 0; k < kSide; ++k) {
      sum += std::bit_cast<float>(a[i / kSide * kSide + k]) * std::bit_cast<float>(b[k * kSide + i % kSide]);
    }
    wanted[i] = std::bit_cast<int>(sum);
  }
  EXPECT_EQ(Download(c), wanted);
  clblast::ClearCache();
}

INSTANTIATE_TEST_SUITE_P(Columns, ShuffleGemm, testing::Values(std::pair(8, 1), std::pair(8, 4), std::pair(32, 1)));

}  // namespace
}  // namespace heddle
