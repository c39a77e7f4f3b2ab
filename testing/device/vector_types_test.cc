// A kernel on vector types must give what the same text gives on scalars, one element to a work-item.
#include <random>
#include <string>
#include <tuple>

#include "absl/strings/str_format.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

// It has a guard, accesses in order and out of order, a uniform vector, a scalar that differs between work-items, and a
// loop whose length does too.
constexpr char kSource[] = R"(
  #define JOIN(a, b) a##b
  #define VECTOR(a, b) JOIN(a, b)
  #define STEPS(V, AT, item)                                    \
    if (item >= count) return;                                  \
    V sum = in[AT(item)] + in[AT(3)];                           \
    for (int i = 0; i < item % 3; ++i) {                        \
      const V other = in[AT((item * 7 + i) % count)];           \
      sum = max((V)(sum ^ other), (V)(T)(item & 63)) - other * (T)3; \
    }                                                           \
    out[AT(item)] = sum < in[AT(count - 1 - item)] ? sum : (V)((sum >> (T)1) + (V)5);

  #define WHOLE(i) (i)
  kernel void whole(global const VECTOR(T, N)* in, global VECTOR(T, N)* out, int count) {
    const int item = get_global_id(0);
    STEPS(VECTOR(T, N), WHOLE, item)
  }
  #define ELEMENT(i) ((i) * N + get_global_id(0) % N)
  kernel void by_element(global const T* in, global T* out, int count) {
    const int item = get_global_id(0) / N;
    STEPS(T, ELEMENT, item)
  })";

class VectorTypes : public DeviceTest, public testing::WithParamInterface<std::tuple<const char*, size_t>> {};

TEST_P(VectorTypes, AgreeWithScalars) {
  constexpr int kCount = 75;
  constexpr size_t kItems = 90;
  const auto [type, width] = GetParam();
  cl_program program = Build(kSource, absl::StrFormat("-DT=%s -DN=%d", type, width).c_str());
  Ints input(kItems * width * sizeof(cl_long) / sizeof(int));
  std::ranges::generate(input, std::mt19937(width));
  const auto run = [&](const char* name, size_t items) {
    cl_kernel kernel = Create(clCreateKernel, program, name);
    cl_mem out = Upload(Ints(input.size()));
    SetArguments(kernel, Upload(input), out, kCount);
    EXPECT_CL(Launch(kernel, {items})) << reported;
    return Download(out);
  };
  const Ints expected = run("by_element", kItems * width);
  EXPECT_NE(expected, Ints(input.size()));
  EXPECT_EQ(run("whole", kItems), expected);
}

INSTANTIATE_TEST_SUITE_P(, VectorTypes,
                         testing::Values(std::tuple("uchar", 16), std::tuple("uchar", 4), std::tuple("ushort", 8),
                                         std::tuple("uint", 2), std::tuple("uint", 16), std::tuple("ulong", 4)));

class MixedVectorTypes : public DeviceTest {};

TEST_F(MixedVectorTypes, ThreeElementsMayShareAKernelWithSixteen) {
  cl_kernel kernel = BuildKernel(R"(
      kernel void k(global const int16* in, global int16* wide, global int3* narrow) {
        const int16 n = in[get_global_id(0)] % 5;
        wide[get_global_id(0)] = convert_int16(mad(ldexp((float16)3, n), (float16)2, (float16)1));
        narrow[get_global_id(0)] = convert_int3(ldexp((float3)5, n.xyz));
      })");
  constexpr size_t kItems = 37;
  cl_mem wide = Upload(Ints(16 * kItems));
  cl_mem narrow = Upload(Ints(4 * kItems));
  SetArguments(kernel, Upload(Iota(16 * kItems)), wide, narrow);
  ASSERT_CL(Launch(kernel, {kItems})) << reported;
  for (int i = 0; const int value : Download(wide)) EXPECT_EQ(value, (6 << i++ % 5) + 1);
  const Ints threes = Download(narrow);
  for (size_t i = 0; i < 3 * kItems; ++i) EXPECT_EQ(threes[i / 3 * 4 + i % 3], 5 << (i / 3 * 16 + i % 3) % 5);
}

}  // namespace
}  // namespace heddle
