// What is particular to the NVIDIA device, on a real GPU.
#include <bit>
#include <chrono>
#include <cmath>
#include <ctime>

#include "absl/strings/str_format.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

using Nvidia = DeviceTest;

TEST_F(Nvidia, RunsInlinePtx) {
  cl_kernel kernel = BuildKernel(R"(
      kernel void k(global uint* p) {
        uint lane;
        asm("mov.u32 %0, %%laneid;" : "=r"(lane));
        asm volatile("st.global.u32 [%0], %1;" : : "l"(p + get_global_id(0)), "r"(lane + get_group_id(0) * 32) : "memory");
      })");
  cl_mem out = Upload(Ints(96));
  SetArguments(kernel, out);
  ASSERT_CL(Launch(kernel, {96}, {32}));
  EXPECT_EQ(Download(out), Iota(96));
}

TEST_F(Nvidia, ReportsWhatIsWrongWithInlinePtx) {
  EXPECT_EQ(Launch(BuildKernel(R"(kernel void k() { asm volatile("frobnicate;"); })"), {1}), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(std::exchange(reported, ""), testing::HasSubstr("frobnicate"));
}

TEST_F(Nvidia, AllOfTheLocalMemoryIsUsable) {
  const size_t bytes = Query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
  ASSERT_GT(bytes, 48 << 10);
  cl_kernel kernel = BuildKernel(R"(
      kernel void k(global int* p, local int* t, int n) {
        for (int i = get_local_id(0); i < n; i += 1024) t[n - 1 - i] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = get_local_id(0); i < n; i += 1024) p[i] = n - 1 - t[i];
      })");
  cl_mem out = Upload(Ints(bytes / 4));
  SetArguments(kernel, out, LocalBytes{bytes}, static_cast<int>(bytes / 4));
  ASSERT_CL(Launch(kernel, {1024}, {1024}));
  EXPECT_EQ(Download(out), Iota(bytes / 4));
}

TEST_F(Nvidia, LanesMeetAgainInsideDivergentFlow) {
  for (const int size : {8, 16, 32}) {
    cl_kernel kernel = BuildKernel(absl::StrFormat(R"(
        __attribute__((intel_reqd_sub_group_size(%d))) kernel void k(global int* p, global int* counter) {
          uint lane = get_sub_group_local_id(), all = ~0u >> (32 - get_max_sub_group_size()), wrong = 0;
          for (uint round = 0; round <= lane; ++round) {
            if (lane %% 2 == 0 || atomic_inc(counter) < 0) {
              for (uint i = 0; i < 9 * lane; ++i) atomic_inc(counter);
              wrong |= sub_group_ballot(1).x ^ (0x55555555 & all & ~0u << round);
            }
          }
          p[get_global_id(0)] = wrong;
        })",
                                                   size),
                                   "-cl-std=CL3.0");
    cl_mem out = Upload(Ints(128, -1));
    SetArguments(kernel, out, Upload({0}));
    ASSERT_CL(Launch(kernel, {128}, {64}));
    EXPECT_THAT(Download(out), testing::Each(0)) << size;
  }
}

// Against the same function of doubles, for every float or for as many pairs.
TEST_F(Nvidia, HardwareMathIsWithinTheSpecifiedError) {
  const std::pair<const char*, double> limits[] = {{"exp(x)", 3},  {"exp2(x)", 3},   {"rsqrt(x)", 2}, {"sqrt(x)", 3},
                                                   {"x / y", 2.5}, {"x / 7", 2.5},   {"log(x)", 3},   {"sin(x)", 4},
                                                   {"tanh(x)", 5}, {"pow(x, y)", 16}};
  for (const auto& [expression, ulps] : limits) {
    cl_kernel kernel = BuildKernel(absl::StrFormat(R"(
        float Fast(float x, float y) { return %1$s; }
        double Exact(double x, double y) { return %1$s; }
        kernel void k(global int* worst) {
          float x = as_float((uint)get_global_id(0)), y = as_float((uint)get_global_id(0) * 2654435761u);
          float fast = Fast(x, y);
          double exact = Exact(x, y);
          if (fast == (float)exact || (isnan(fast) && isnan(exact))) return;
          double got = clamp((double)fast, -0x1p128, 0x1p128);
          float error = isnan(fast) ? INFINITY : ldexp(fabs(got - exact), 23 - clamp(ilogb(exact), -126, 127));
          if (!(error <= as_float(*worst))) atomic_max(worst, as_int(fabs(error)));
        })",
                                                   expression));
    cl_mem worst = Upload({0});
    SetArguments(kernel, worst);
    ASSERT_CL(Launch(kernel, {size_t{1} << 32}));
    EXPECT_LE(std::bit_cast<float>(Download(worst)[0]), ulps) << expression;
    RecordProperty(expression, std::to_string(std::bit_cast<float>(Download(worst)[0])));
  }
}

TEST_F(Nvidia, SpecialisingChangesNoApproximateResult) {
  cl_kernel kernel = BuildKernel(R"(
      kernel void k(global float* p, int n) {
        float sum = 0;
        for (int i = 1; i < 9; ++i) sum += get_global_id(0) / (float)(n + i) * sqrt((float)(n * i)) * exp2(1.0f / n);
        p[get_global_id(0)] = sum;
      })");
  cl_mem out = Upload(Ints(1 << 24));
  SetArguments(kernel, out, 7);
  ASSERT_CL(Launch(kernel, {1 << 24}));
  const Ints first = Download(out);
  for (int i = 0; i < 3000; ++i) ASSERT_CL(Launch(kernel, {1 << 24}) | clFinish(queue));
  EXPECT_TRUE(Download(out) == first);
}

TEST_F(Nvidia, WaitingLeavesTheProcessorFree) {
  cl_kernel kernel = BuildKernel(R"(
      ulong Now() { ulong t; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(t)); return t; }
      kernel void k() { for (ulong start = Now(); Now() - start < 1000000000;) {} })");
  ASSERT_CL(Launch(kernel, {1}));
  const std::clock_t before = std::clock();
  ASSERT_CL(clFinish(queue));
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 4);
}

TEST_F(Nvidia, ExhaustedMemoryIsAnErrorThatPasses) {
  const cl_ulong bytes = Query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  std::vector<cl_mem> buffers;
  cl_int error = CL_SUCCESS;
  for (int i = 0; i < 3 && error == CL_SUCCESS; ++i) {
    cl_mem buffer = clCreateBuffer(context, 0, bytes, nullptr, &error);
    if (buffer == nullptr) break;
    buffers.push_back(buffer);
    error = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof i, &i, 0, nullptr, nullptr);
  }
  EXPECT_EQ(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  for (cl_mem buffer : buffers) EXPECT_CL(clReleaseMemObject(buffer));
  reported.clear();
  EXPECT_EQ(Download(Upload(Iota(9))), Iota(9));
}

// In a process of its own: CUDA does not recover.
TEST_F(Nvidia, AFaultIsAnError) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto fault = [&] {
    cl_kernel kernel = BuildKernel("kernel void k(global int* p) { *p = 1; }");
    SetArguments(kernel, cl_mem{});
    const bool failed = Launch(kernel, {1}) == CL_SUCCESS && clFinish(queue) == CL_OUT_OF_RESOURCES;
    std::fputs(reported.c_str(), stderr);
    std::_Exit(failed ? 0 : 1);
  };
  EXPECT_EXIT(fault(), testing::ExitedWithCode(0), "illegal memory access");
}

}  // namespace
}  // namespace heddle
