// Intel's OpenCL driver has no Gen7, so Mesa's crocus checks the simulator there.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "testing/intel_sim/mesa_driver.h"

namespace heddle {
namespace {

using Words = std::vector<uint32_t>;

Words RandomWords(size_t count) {
  Words words(count);
  std::ranges::generate(words, std::mt19937(count));
  return words;
}

Words Mapped(Words words, auto function) {
  std::ranges::transform(words, words.begin(), function);
  return words;
}

std::string Elementwise(int group_size, const char* function) {
  return absl::StrFormat(R"(layout(local_size_x = %d) in; %s
      void main() { data[gl_GlobalInvocationID.x] = f(data[gl_GlobalInvocationID.x]); })",
                         group_size, function);
}

// The same text is GLSL and C++.
#define IN_BOTH_LANGUAGES(name, ...)                                   \
  constexpr char name##Source[] = "uint f(uint x) {" #__VA_ARGS__ "}"; \
  uint name(uint x) { __VA_ARGS__ }

// clang-format off
IN_BOTH_LANGUAGES(Wander,
  uint sum = 0u;
  for (uint i = 0u; i < x % 13u; ++i) {
    if ((x >> i & 3u) == 0u) continue;
    for (uint y = x + i; y > 99u; y /= 7u) {
      if (y % 11u == 0u) break;
      if (y % 97u == 0u) return sum;
      if ((y & 1u) == 0u) { sum += y; } else { sum = sum * x ^ y % (i + 2u); }
    }
  }
  return ~sum;
)
// clang-format on

// Large groups need 16 and 32 channels, and the last thread of each is not full.
TEST_F(MesaDriver, DivergentFlowAtEachWidth) {
  for (const int group_size : {5, 500, 1020}) {
    const Words input = RandomWords(2 * group_size);
    EXPECT_EQ(Run(Elementwise(group_size, WanderSource), input, 2), Mapped(input, Wander)) << group_size;
  }
}

TEST_F(MesaDriver, WideProductsCarriesAndBitFields) {
  const Words input = RandomWords(500);
  const Words output = Run(Elementwise(500, R"(uint f(uint x) {
      uint high, low, carry; int signed_high, signed_low;
      umulExtended(x, ~x, high, low);
      imulExtended(int(x), int(x << 3), signed_high, signed_low);
      uaddCarry(x, x << 1, carry);
      return high + (low ^ uint(signed_high)) + carry + bitCount(x) + findMSB(x) + bitfieldInsert(x, high, int(x & 7u), 9) +
             (-x & low); })"),
                           input, 1);
  EXPECT_EQ(output, Mapped(input, [](uint32_t x) -> uint32_t {
              const uint64_t product = uint64_t{x} * ~x;
              const uint32_t high = product >> 32, low = product, field = 0x1ffU << (x & 7);
              const uint32_t signed_high = int64_t{static_cast<int32_t>(x)} * static_cast<int32_t>(x << 3) >> 32;
              return high + (low ^ signed_high) + (x + (x << 1) < x) + std::popcount(x) + std::bit_width(x) - 1 +
                     ((x & ~field) | (high << (x & 7) & field)) + (-x & low);
            }));
}

TEST_F(MesaDriver, FloatsAndHalves) {
  const Words input = RandomWords(200);
  const Words output = Run(Elementwise(100, R"(uint f(uint x) {
      vec2 v = unpackHalf2x16(x & 0x3fff3fffu);
      return packHalf2x16(vec2(fma(v.x, v.y, v.x), floor(sqrt(v.y) * 512.0))); })"),
                           input, 2);
  EXPECT_EQ(output, Mapped(input, [](uint32_t x) {
              const auto [a, b] = std::bit_cast<std::array<_Float16, 2>>(x & 0x3fff3fff);
              return std::bit_cast<uint32_t>(std::array{static_cast<_Float16>(std::fmaf(a, b, a)),
                                                        static_cast<_Float16>(std::floor(std::sqrt(float{b}) * 512))});
            }));
}

TEST_F(MesaDriver, PrivateArraysInScratch) {
  const Words input = RandomWords(128);
  const Words output = Run(Elementwise(64, R"(uint f(uint x) {
      uint table[130];
      for (uint i = 0u; i < 130u; ++i) table[(i + x % 9u) % 130u] = i ^ x;
      return table[x % 130u]; })"),
                           input, 2);
  EXPECT_EQ(output, Mapped(input, [](uint32_t x) { return (x % 130 + 130 - x % 9) % 130 ^ x; }));
}

TEST_F(MesaDriver, PrefixSumsThroughLocalMemoryAndBarriers) {
  Words expected = RandomWords(3 * 256);
  const Words output = Run(R"(layout(local_size_x = 256) in;
      shared uint sums[5000];
      void main() {
        uint id = gl_LocalInvocationID.x;
        sums[19u * id] = data[gl_GlobalInvocationID.x];
        for (uint step = 1u; step < 256u; step *= 2u) {
          barrier();
          uint earlier = id >= step ? sums[19u * (id - step)] : 0u;
          barrier();
          sums[19u * id] += earlier;
        }
        data[gl_GlobalInvocationID.x] = sums[19u * id];
      })",
                           expected, 3);
  for (auto group = expected.begin(); group != expected.end(); group += 256)
    std::partial_sum(group, group + 256, group);
  EXPECT_EQ(output, expected);
}

TEST_F(MesaDriver, LocalAndGlobalAtomics) {
  const Words output = Run(R"(layout(local_size_x = 10, local_size_y = 7) in;
      shared uint count;
      void main() {
        uint id = gl_GlobalInvocationID.y * 30u + gl_GlobalInvocationID.x;
        if (gl_LocalInvocationIndex == 0u) count = 0u;
        barrier();
        atomicAdd(data[0], atomicAdd(count, 1u));
        atomicMax(data[1], id);
        atomicOr(data[2], 1u << id % 30u);
        if (atomicCompSwap(data[3], 0u, 77u) == 0u) atomicAdd(data[4], 1u);
        memoryBarrier();
        barrier();
        atomicMin(data[5], count);
      })",
                           {0, 0, 0, 0, 0, 1000}, 3, 2);
  EXPECT_THAT(output, testing::ElementsAre(6 * 70 * 69 / 2, 30 * 14 - 1, (1 << 30) - 1, 77, 1, 70));
}

// Mesa tiles and untiles the texels on the host, so these also check the layouts.
TEST_F(MesaDriver, ImagesOfEachShapeAreReadAndWritten) {
  const std::pair<Shape, const char*> kCases[] = {{{GL_TEXTURE_2D, 70, 45}, "2D"},
                                                  {{GL_TEXTURE_2D_ARRAY, 70, 45, 3}, "2DArray"},
                                                  {{GL_TEXTURE_3D, 70, 45, 3}, "3D"}};
  for (const auto& [shape, name] : kCases) {
    const Words texels = RandomWords(shape.width * shape.height * shape.depth);
    CreateTexture(0, shape, GL_R32UI, texels);
    CreateTexture(1, shape, GL_R32UI, texels);
    CreateTexture(2, shape, GL_RGBA8, Words(texels.size()));
    const Words output = Run(absl::StrFormat(R"(layout(local_size_x = 10, local_size_y = 5, local_size_z = %2$d) in;
        layout(binding = 0) uniform usampler%1$s sampled;
        layout(binding = 1, r32ui) uniform readonly uimage%1$s loaded;
        layout(binding = 2, rgba8) uniform writeonly image%1$s stored;
        void main() {
          uvec3 id = gl_GlobalInvocationID;
          ivec%3$d at = ivec%3$d(id);
          data[(id.z * 45u + id.y) * 70u + id.x] = texelFetch(sampled, at, 0).x;
          imageStore(stored, at, unpackUnorm4x8(~imageLoad(loaded, at).x));
        })",
                                             name, shape.depth, shape.depth == 1 ? 2 : 3),
                             Words(texels.size()), 7, 9);
    EXPECT_TRUE(output == texels) << name;
    EXPECT_TRUE(Texels(2, shape, GL_RGBA8) == Mapped(texels, std::bit_not())) << name;
  }
}

TEST_F(MesaDriver, TheSamplerFiltersAndWraps) {
  CreateTexture(0, {GL_TEXTURE_2D, 4, 1}, GL_RGBA8, {0, 40, 120, 200});
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  const Words output = Run(Elementwise(6, R"(layout(binding = 0) uniform sampler2D image;
      uint f(uint x) { return uint(round(255.0 * textureLod(image, vec2(x / 8.0, 0.5), 0.0).x)); })"),
                           {0, 1, 2, 4, 7, 11}, 1);
  EXPECT_THAT(output, testing::ElementsAre(100, 0, 20, 80, 200, 40));
}

}  // namespace
}  // namespace heddle
