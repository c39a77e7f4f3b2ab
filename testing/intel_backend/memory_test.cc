// The ways of reaching memory that everyday kernels do not take.

#include "gtest/gtest.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

using Memory = DeviceTest;

TEST_F(Memory, AGenericPointerReachesEachKindOfMemory) {
  const cl_kernel kernel = BuildKernel(R"(
      kernel void k(global int* data) {
        local int shared[12];
        int id = get_local_id(0), own[2] = {200, 201};
        shared[id] = 100;
        int* volatile places[] = {data + id, shared + id, own + data[id] % 2};
        int* place = places[id % 3];
        *place += 1000;
        data[id] = *place + (to_local(place) != 0) * 10;
      })",
                                       "-cl-std=CL3.0");
  const cl_mem data = Upload(Iota(6));
  SetArguments(kernel, data);
  EXPECT_CL(Launch(kernel, {6}, {6}));
  EXPECT_EQ(Download(data), Ints({1000, 1110, 1200, 1003, 1110, 1201}));
}

TEST_F(Memory, ArgumentsBeyondThoseInRegistersAreLoaded) {
  std::array<int, 300> numbers;
  std::iota(numbers.begin(), numbers.end(), 0);
  const cl_kernel kernel = BuildKernel(R"(
      typedef struct { int at[300]; } Numbers;
      kernel void k(Numbers numbers, global int* data) {
        int sum = 0;
        _Pragma("unroll") for (int i = 0; i < 300; ++i) sum += numbers.at[i];
        data[get_global_id(0)] = sum + numbers.at[data[get_global_id(0)]];
      })");
  const cl_mem data = Upload({0, 299, 7});
  SetArguments(kernel, numbers, data);
  EXPECT_CL(Launch(kernel, {3}));
  EXPECT_EQ(Download(data), Ints({44850, 44850 + 299, 44857}));
}

TEST_F(Memory, APointerIntoEitherOfTwoBuffersIsStateless) {
  const cl_kernel kernel = BuildKernel(R"(
      kernel void k(global int* even, global int* odd) {
        size_t id = get_global_id(0);
        atomic_cmpxchg((id % 2 ? odd : even) + id / 2, id / 2, -(int)id);
      })");
  const cl_mem even = Upload(Iota(20));
  const cl_mem odd = Upload(Iota(20));
  SetArguments(kernel, even, odd);
  EXPECT_CL(Launch(kernel, {40}));
  EXPECT_EQ(Download(even).back(), -38);
  EXPECT_EQ(Download(odd).back(), -39);
}

}  // namespace
}  // namespace heddle
