#include <algorithm>
#include <cstdint>

#include "absl/strings/substitute.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

using Launches = DeviceTest;

TEST_F(Launches, EveryWorkItemKnowsWhereItIs) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global int* out) {
      size_t index = 0;
      int ok = get_work_dim() == 3;
      for (int d = 2; d >= 0; --d) {
        const size_t id = get_global_id(d) - get_global_offset(d);
        ok &= id == get_group_id(d) * get_local_size(d) + get_local_id(d);
        ok &= get_num_groups(d) * get_local_size(d) == get_global_size(d);
        index = index * get_global_size(d) + id;
      }
      out[index] += ok * (get_global_id(0) + 100 * get_global_id(1) + 10000 * get_global_id(2));
    })");
  for (const Sizes& local : {Sizes{}, Sizes{7, 2, 3}, Sizes{1, 1, 1}}) {
    cl_mem out = Upload(Ints(35 * 4 * 6));
    SetArguments(kernel, out);
    ASSERT_CL(Launch(kernel, {35, 4, 6}, local, {1, 2, 3}));
    const Ints result = Download(out);
    for (int i = 0; i < 35 * 4 * 6; ++i)
      ASSERT_EQ(result[i], i % 35 + 1 + (i / 35 % 4 + 2) * 100 + (i / 140 + 3) * 10000);
  }
}

TEST_F(Launches, AnySizeRunsExactlyItsWorkItems) {
  cl_kernel kernel = BuildKernel("kernel void k(global int* out) { ++out[get_global_id(0)]; }");
  Ints expected(100'010);
  cl_mem out = Upload(expected);
  SetArguments(kernel, out);
  for (const size_t size : {4096, 0, 1, 96, 1000, 100'003}) {
    ASSERT_CL(Launch(kernel, {size}));
    for (size_t i = 0; i < size; ++i) ++expected[i];
  }
  EXPECT_TRUE(Download(out) == expected);
}

TEST_F(Launches, TakeArgumentsOfEveryKind) {
  cl_kernel kernel = BuildKernel(R"(
    typedef struct { char c; long l; } Pair;
    kernel void k(global int* out, char c, Pair p, float3 v, constant int* table, global int* absent, long16 wide) {
      out[0] = c; out[1] = p.c + (p.l >> 32); out[2] = v.z; out[3] = table[2]; out[4] = absent == 0; out[5] = wide.sf;
    })");
  const struct {
    cl_char c = 1;
    cl_long l = int64_t{5} << 32;
  } pair;
  cl_long16 wide = {};
  wide.s[15] = 9;
  cl_mem out = Upload(Ints(6));
  SetArguments(kernel, out, cl_char{-3}, pair, cl_float3{{1, 2, 7}}, Upload({6, 7, 8}), cl_mem{}, wide);
  ASSERT_CL(clEnqueueTask(queue, kernel, 0, nullptr, nullptr));
  EXPECT_EQ(Download(out), (Ints{-3, 6, 7, 8, 1, 9}));
}

TEST_F(Launches, LocalArgumentsAndVariablesDoNotCollide) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global int* out, local char* a, local int* b, int last) {
      local int own[32];
      const int i = get_local_id(0);
      a[i] = i; b[last - i] = 100 * i; own[i] = 10000 * get_group_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = a[31 - i] + b[last - 31 + i] + own[31 - i];
    })");
  // The second argument takes all that is left.
  const size_t rest = Query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE) - 256;
  cl_mem out = Upload(Ints(32 * 50));
  SetArguments(kernel, out, LocalBytes{33}, LocalBytes{rest}, static_cast<int>(rest / 4 - 1));
  EXPECT_EQ(Query<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE), rest + 256);
  ASSERT_CL(Launch(kernel, {32 * 50}, {32}));
  const Ints result = Download(out);
  for (int i = 0; i < 32 * 50; ++i) ASSERT_EQ(result[i], 101 * (31 - i % 32) + 10000 * (i / 32));

  SetArguments(kernel, out, LocalBytes{33}, LocalBytes{rest + 1});
  EXPECT_EQ(Launch(kernel, {32}, {32}), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(std::exchange(reported, ""), testing::HasSubstr("local memory"));
}

TEST_F(Launches, CaptureArgumentsWhenEnqueued) {
  cl_kernel kernel = BuildKernel("kernel void k(global int* out, int i) { out[i] = i + 1; }");
  cl_mem out = Upload(Ints(50));
  cl_event gate = Create(clCreateUserEvent, context);
  ASSERT_CL(clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr));
  for (int i = 0; i < 49; ++i) {
    SetArguments(kernel, out, i);
    ASSERT_CL(Launch(kernel, {1}));
  }
  SetArguments(kernel, out, 49);
  cl_kernel clone = Create(clCloneKernel, kernel);
  SetArguments(kernel, out, 0);
  ASSERT_CL(Launch(clone, {1}));
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(Download(out), Iota(50, 1));
}

TEST_F(Launches, NoticeWhenBuffersStartToOverlap) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global int* a, global int* b) {
      const size_t i = get_global_id(0);
      a[i + 32] = 1; b[i] = 2; a[i + 32] += 10;
    })");
  cl_mem whole = Upload(Ints(128));
  cl_mem first_half = SubBuffer(whole, 0, 64);
  SetArguments(kernel, first_half, SubBuffer(whole, 64, 64));
  ASSERT_CL(Launch(kernel, {32}));
  EXPECT_EQ(Download(whole)[40], 11);
  SetArguments(kernel, first_half, SubBuffer(whole, 32, 64));
  ASSERT_CL(Launch(kernel, {32}));
  EXPECT_EQ(Download(whole)[40], 12);
}

TEST_F(Launches, UseHostMemoryOfOnlyItsElementsAlignment) {
  Ints host = Iota(1001);
  cl_mem buffer = Create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4000, &host[1]);
  cl_kernel kernel = BuildKernel("kernel void k(global int* p) { p[get_global_id(0)] += 5; }");
  SetArguments(kernel, buffer);
  ASSERT_CL(Launch(kernel, {1000}));
  EXPECT_EQ(Download(buffer), Iota(1000, 6));
}

TEST_F(Launches, ResultsHoldAsAHotKernelIsSpecialisedAndItsArgumentChanges) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global uint* p, uint steps) {
      uint x = p[get_global_id(0)];
      for (uint i = 0; i < steps; ++i) x = x * 1664525 + 1013904223;
      p[get_global_id(0)] = x;
    })");
  // Intel GPUs are simulated here, and far less work makes a kernel hot on them.
  const bool is_intel_gpu = Query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_VENDOR_ID) == 0x8086 &&
                            Query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU;
  const size_t items = is_intel_gpu ? 1 << 9 : 1 << 16;
  cl_mem buffer = Upload(Ints(items));
  uint32_t expected = 0;
  for (int launch = 0; launch < 150; ++launch) {
    const uint32_t steps = launch < 140 ? 200 : launch;
    SetArguments(kernel, buffer, steps);
    ASSERT_CL(Launch(kernel, {items}));
    ASSERT_CL(clFinish(queue));
    for (uint32_t i = 0; i < steps; ++i) expected = expected * 1664525 + 1013904223;
  }
  EXPECT_EQ(std::ranges::count(Download(buffer), static_cast<int>(expected)), items);
}

TEST_F(Launches, GridsMayBeLongInAnyDimension) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global int* out) { out[get_group_id(1) + get_group_id(2)] += get_global_id(1) + get_global_id(2); })");
  cl_mem out = Upload(Ints(70'001));
  SetArguments(kernel, out);
  ASSERT_CL(Launch(kernel, {1, 70'001, 1}, {1, 1, 1}));
  ASSERT_CL(Launch(kernel, {1, 1, 70'001}, {1, 1, 1}));
  const Ints result = Download(out);
  for (int i = 0; i < 70'001; ++i) ASSERT_EQ(result[i], 2 * i);
}

TEST_F(Launches, SubGroupsAreAsTheQueriesSay) {
  for (const size_t size : QueryArray<size_t>(clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL)) {
    cl_kernel kernel = BuildKernel(absl::Substitute(R"(
      __attribute__((intel_reqd_sub_group_size($0))) kernel void k(global int* out) {
        out[0] = get_max_sub_group_size(); out[1] = get_num_sub_groups();
      })",
                                                    size));
    const size_t local[] = {10, 7};
    const auto ask = [&](cl_kernel_sub_group_info name) {
      return static_cast<int>(Query<size_t>(clGetKernelSubGroupInfo, kernel, device, name, sizeof local, local));
    };
    cl_mem out = Upload({0, 0});
    SetArguments(kernel, out);
    ASSERT_CL(Launch(kernel, {10, 7}, {10, 7}));
    EXPECT_EQ(Download(out),
              (Ints{ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)}));
    EXPECT_EQ(ask(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), size);
    const size_t count = 3;
    EXPECT_EQ(QueryArray<size_t>(clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                                 sizeof count, &count),
              (Sizes{3 * size, 1, 1}));
  }
}

TEST_F(Launches, PrintBeforeTheyCompleteAndSurviveAFullBuffer) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global int* failures) { if (printf("%s%d\n", "n", 7) != 0) atomic_inc(failures); })");
  cl_mem failures = Upload({0});
  SetArguments(kernel, failures);
  const size_t items = Query<size_t>(clGetDeviceInfo, device, CL_DEVICE_PRINTF_BUFFER_SIZE) / 16;
  testing::internal::CaptureStdout();
  EXPECT_CL(Launch(kernel, {items}));
  const int failed = Download(failures)[0];
  const std::string text = testing::internal::GetCapturedStdout();
  EXPECT_GT(failed, 0);
  EXPECT_TRUE(text.starts_with("n7\nn7\n"));
  EXPECT_EQ(text.size(), 3 * (items - failed));
}

TEST_F(Launches, OneKernelRunsOnEachDeviceOfTheContext) {
  cl_kernel kernel = BuildKernel("kernel void k(global int* p) { ++p[get_global_id(0)]; }");
  cl_mem buffer = Upload(Iota(100));
  SetArguments(kernel, buffer);
  const size_t items = 100;
  for (cl_device_id next : devices) {
    cl_command_queue own = Create(clCreateCommandQueue, context, next, 0);
    ASSERT_CL(clEnqueueNDRangeKernel(own, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    ASSERT_CL(clFinish(own));
  }
  EXPECT_EQ(Download(buffer), Iota(100, devices.size()));
}

}  // namespace
}  // namespace heddle
