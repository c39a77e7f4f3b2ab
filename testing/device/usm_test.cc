#include <cstdint>
#include <thread>

#include "testing/device/fixture.h"

namespace heddle {
namespace {

constexpr cl_uint kTypes[] = {CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_SHARED_INTEL};

class Usm : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && Query<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL) == 0) {
      GTEST_SKIP();
    }
  }

  // The context frees what is left.
  int* Allocate(cl_uint type, size_t ints, cl_device_id owner) {
    const size_t bytes = ints * sizeof(int);
    if (type == CL_MEM_TYPE_HOST_INTEL)
      return static_cast<int*>(Create(clHostMemAllocINTEL, context, nullptr, bytes, 0));
    const auto allocate = type == CL_MEM_TYPE_DEVICE_INTEL ? clDeviceMemAllocINTEL : clSharedMemAllocINTEL;
    return static_cast<int*>(Create(allocate, context, owner, nullptr, bytes, 0));
  }

  void Copy(void* to, const void* from, size_t ints, cl_bool is_blocking = CL_FALSE) {
    EXPECT_CL(clEnqueueMemcpyINTEL(queue, is_blocking, to, from, ints * sizeof(int), 0, nullptr, nullptr));
  }

  Ints Read(const int* memory, size_t count) {
    Ints values(count);
    Copy(values.data(), memory, count, CL_TRUE);
    return values;
  }

  EXTENSION_FUNCTION(clHostMemAllocINTEL);
  EXTENSION_FUNCTION(clDeviceMemAllocINTEL);
  EXTENSION_FUNCTION(clSharedMemAllocINTEL);
  EXTENSION_FUNCTION(clMemFreeINTEL);
  EXTENSION_FUNCTION(clMemBlockingFreeINTEL);
  EXTENSION_FUNCTION(clGetMemAllocInfoINTEL);
  EXTENSION_FUNCTION(clSetKernelArgMemPointerINTEL);
  EXTENSION_FUNCTION(clEnqueueMemFillINTEL);
  EXTENSION_FUNCTION(clEnqueueMemcpyINTEL);
  EXTENSION_FUNCTION(clEnqueueMigrateMemINTEL);
};

TEST_F(Usm, AllocationsDescribeThemselvesUntilTheyAreFreed) {
  for (const cl_uint type : kTypes) {
    int* memory = Allocate(type, 10, device);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(memory) % 128, 0);
    EXPECT_EQ(Query<cl_uint>(clGetMemAllocInfoINTEL, context, memory + 9, CL_MEM_ALLOC_TYPE_INTEL), type);
    EXPECT_EQ(Query<int*>(clGetMemAllocInfoINTEL, context, memory + 9, CL_MEM_ALLOC_BASE_PTR_INTEL), memory);
    EXPECT_EQ(Query<size_t>(clGetMemAllocInfoINTEL, context, memory, CL_MEM_ALLOC_SIZE_INTEL), 40);
    EXPECT_EQ(Query<size_t>(clGetMemAllocInfoINTEL, context, memory + 10, CL_MEM_ALLOC_SIZE_INTEL), 0);
    EXPECT_EQ(Query<cl_device_id>(clGetMemAllocInfoINTEL, context, memory, CL_MEM_ALLOC_DEVICE_INTEL),
              type == CL_MEM_TYPE_HOST_INTEL ? nullptr : device);
    EXPECT_EQ(clMemFreeINTEL(context, memory + 1), CL_INVALID_VALUE);
    EXPECT_CL(clMemFreeINTEL(context, memory));
    EXPECT_EQ(Query<cl_uint>(clGetMemAllocInfoINTEL, context, memory, CL_MEM_ALLOC_TYPE_INTEL),
              CL_MEM_TYPE_UNKNOWN_INTEL);
  }
}

TEST_F(Usm, CopiesGoInOrderBetweenEveryTwoKindsOfMemory) {
  constexpr size_t kInts = 20'000;  // Past what a GPU takes inline.
  Ints plain(kInts), other_plain(kInts);
  std::vector<int*> places = {plain.data(), other_plain.data()};
  for (const cl_uint type : kTypes) places.push_back(Allocate(type, kInts, device));
  places.push_back(Allocate(CL_MEM_TYPE_DEVICE_INTEL, kInts, devices.back()));
  int first = 0;
  for (int* from : places) {
    for (int* to : places) {
      if (from == to) continue;
      const Ints values = Iota(first % 5 == 0 ? kInts - 1 : 7, first);
      Copy(from, values.data(), values.size());
      Copy(to + 1, from, values.size());
      ASSERT_TRUE(Read(to + 1, values.size()) == values) << first;
      ++first;
    }
  }
}

TEST_F(Usm, FillsStayWithinTheirBytes) {
  for (const cl_uint type : kTypes) {
    int* memory = Allocate(type, 8, device);
    const Ints pattern = {1, 2};
    ASSERT_CL(clEnqueueMemFillINTEL(queue, memory, "", 1, 32, 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueMemFillINTEL(queue, memory + 2, pattern.data(), 8, 16, 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueMigrateMemINTEL(queue, memory, 32, 0, 0, nullptr, nullptr));
    EXPECT_EQ(Read(memory, 8), (Ints{0, 0, 1, 2, 1, 2, 0, 0}));
  }
}

TEST_F(Usm, KernelsReachEveryKindThroughStoredPointers) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global const ulong* table) { atomic_add((global int*)table[get_global_id(0) % 3], 2); })");
  std::vector<int*> targets;
  const int one = 1;
  for (const cl_uint type : kTypes) Copy(targets.emplace_back(Allocate(type, 1, device)), &one, 1, CL_TRUE);
  int* table = Allocate(CL_MEM_TYPE_DEVICE_INTEL, 6, device);
  Copy(table, targets.data(), 6);
  ASSERT_CL(clSetKernelArgMemPointerINTEL(kernel, 0, table));
  ASSERT_CL(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, 3 * sizeof(int*), targets.data()));
  ASSERT_CL(Launch(kernel, {30}));

  ASSERT_CL(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, 0, nullptr));
  const cl_bool yes = CL_TRUE;
  for (const cl_uint name :
       {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL}) {
    ASSERT_CL(clSetKernelExecInfo(kernel, name, sizeof yes, &yes));
  }
  ASSERT_CL(Launch(kernel, {30}));
  EXPECT_EQ(Read(targets[1], 1), Ints{41});
  EXPECT_EQ(*targets[0], 41);
  EXPECT_EQ(*targets[2], 41);
}

TEST_F(Usm, ABlockingFreeWaitsForTheCommandsThatUseTheMemory) {
  int* memory = Allocate(CL_MEM_TYPE_DEVICE_INTEL, 4, device);
  cl_event gate = Create(clCreateUserEvent, context);
  const int seven = 7;
  Ints copy(4);
  ASSERT_CL(clEnqueueMemFillINTEL(queue, memory, &seven, 4, 16, 1, &gate, nullptr));
  Copy(copy.data(), memory, 4);
  const std::jthread opener([&] { clSetUserEventStatus(gate, CL_COMPLETE); });
  ASSERT_CL(clMemBlockingFreeINTEL(context, memory));
  EXPECT_EQ(copy, Ints(4, 7));
}

TEST_F(Usm, MistakesGetTheirErrorCodes) {
  const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  EXPECT_NE(Create(clSharedMemAllocINTEL, context, nullptr, placed, 4, 0), nullptr);
  EXPECT_EQ(ErrorOf(clHostMemAllocINTEL, context, placed, 4, 0), CL_INVALID_PROPERTY);
  EXPECT_EQ(ErrorOf(clHostMemAllocINTEL, context, nullptr, 0, 0), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(ErrorOf(clHostMemAllocINTEL, context, nullptr, 4, 3), CL_INVALID_VALUE);
  EXPECT_EQ(ErrorOf(clDeviceMemAllocINTEL, context, nullptr, nullptr, 4, 0), CL_INVALID_DEVICE);
  EXPECT_EQ(ErrorOf(clDeviceMemAllocINTEL, context, device, nullptr, SIZE_MAX, 0), CL_INVALID_BUFFER_SIZE);
  int* memory = Allocate(CL_MEM_TYPE_DEVICE_INTEL, 4, device);
  EXPECT_EQ(clEnqueueMemcpyINTEL(queue, CL_TRUE, memory, memory + 1, 8, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueMemcpyINTEL(queue, CL_TRUE, memory, nullptr, 8, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueMemFillINTEL(queue, memory + 1, "1234567", 8, 8, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace heddle
