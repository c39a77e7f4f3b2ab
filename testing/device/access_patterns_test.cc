// Ways of reaching memory for which a back end has code of its own, at sizes that leave vectors partly full.
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "absl/strings/str_format.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

constexpr size_t kItems = 203;

class AccessPatterns : public DeviceTest {
 protected:
  // Runs `body` with `in`, `out` and the id `i`, and `reference` for each id. Both start with zeros in `out`.
  template <typename T>
  void ExpectSame(const char* type, const std::string& body, const auto& reference) {
    Ints input(kItems * 4);
    std::ranges::generate(input, std::mt19937(kItems));
    std::vector<T> in(input.size() * sizeof(int) / sizeof(T));
    std::memcpy(in.data(), input.data(), in.size() * sizeof(T));
    std::vector<T> out(in.size());
    for (size_t i = 0; i < kItems; ++i) reference(in, out, i);
    Ints expected(input.size());
    std::memcpy(expected.data(), out.data(), out.size() * sizeof(T));

    cl_kernel kernel = BuildKernel(absl::StrFormat(
        "kernel void k(global const %1$s* in, global %1$s* out) { int i = get_global_id(0); %2$s; }", type, body));
    cl_mem result = Upload(Ints(input.size()));
    SetArguments(kernel, Upload(input), result);
    ASSERT_CL(Launch(kernel, {kItems})) << reported;
    EXPECT_EQ(Download(result), expected) << type << ": " << body;
  }

  template <typename T>
  void ExpectSharedRecords(const char* type) {
    for (const size_t sharers : {2, 5}) {
      ExpectSame<T>(type, absl::StrFormat("in += i / %d * 3; if (i %% 7) out[i] = in[0] + 2 * in[1] - in[2]", sharers),
                    [&](const auto& in, auto& out, size_t i) {
                      const size_t first = i / sharers * 3;
                      if (i % 7 != 0) out[i] = in[first] + 2 * in[first + 1] - in[first + 2];
                    });
    }
  }

  template <typename T>
  void ExpectFilterAndPixels(const char* type) {
    ExpectSame<T>(type, "out[i] = in[i] + in[i + 1] * 3 - in[i + 2] + (in[i + 3] ^ in[i + 4])",
                  [](const auto& in, auto& out, size_t i) {
                    out[i] = in[i] + in[i + 1] * 3 - in[i + 2] + (in[i + 3] ^ in[i + 4]);
                  });
    ExpectSame<T>(type, "vstore3(vload3(i, in).zxy, i, out)", [](const auto& in, auto& out, size_t i) {
      for (size_t channel = 0; channel < 3; ++channel) out[3 * i + channel] = in[3 * i + (channel + 2) % 3];
    });
  }
};

TEST_F(AccessPatterns, NeighboursShareARecord) {
  ExpectSharedRecords<uint8_t>("uchar");
  ExpectSharedRecords<uint16_t>("ushort");
  ExpectSharedRecords<uint32_t>("uint");
}

TEST_F(AccessPatterns, NarrowFiltersAndPixelsOfThree) {
  ExpectFilterAndPixels<uint8_t>("uchar");
  ExpectFilterAndPixels<uint16_t>("ushort");
}

TEST_F(AccessPatterns, WorkItemsContendInCompareAndSwap) {
  ExpectSame<uint32_t>("uint",
                       "volatile global uint* total = out + in[i] % 3; uint seen;"
                       "do seen = *total; while (atomic_cmpxchg(total, seen, seen + in[i]) != seen)",
                       [](const auto& in, auto& out, size_t i) { out[in[i] % 3] += in[i]; });
}

TEST_F(AccessPatterns, ARootIsTheSameWhetherOrNotWorkItemsShareItsArgument) {
  cl_kernel kernel = BuildKernel(R"(
      kernel void k(global const float* in, global float2* out, int chosen) {
        out[get_global_id(0)] = (float2)(rsqrt(in[get_global_id(0)]), rsqrt(in[chosen]));
      })");
  Ints input;
  for (size_t i = 0; i < kItems; ++i) input.push_back(std::bit_cast<int>(0.37F + 1.9F * i));
  cl_mem out = Upload(Ints(2 * kItems));
  for (int chosen = 0; chosen < 12; ++chosen) {
    SetArguments(kernel, Upload(input), out, chosen);
    ASSERT_CL(Launch(kernel, {kItems}));
    const Ints roots = Download(out);
    EXPECT_EQ(roots[2 * chosen], roots.back());
    EXPECT_FLOAT_EQ(std::bit_cast<float>(roots.back()), 1 / std::sqrt(std::bit_cast<float>(input[chosen])));
  }
}

}  // namespace
}  // namespace heddle
