#include <cstdint>

#include "testing/device/fixture.h"

namespace heddle {
namespace {

class Svm : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || Query<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) != 0) return;
    EXPECT_EQ(clEnqueueSVMUnmap(queue, &reported, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    GTEST_SKIP();
  }

  // The context frees what is left.
  template <typename T>
  T* Allocate(size_t count) {
    return static_cast<T*>(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, count * sizeof(T), 0));
  }
};

TEST_F(Svm, KernelsFollowTheHostsPointersEvenBackIntoAnArgument) {
  cl_kernel kernel = BuildKernel(R"(
    typedef struct { global int* target; } Link;
    kernel void k(global int* counts, global const Link* links) {
      const size_t i = get_global_id(0);
      counts[i] = 1; *links[i].target += 10; counts[i] *= 2;
    })",
                                 "-cl-std=CL3.0");
  int* counts = Allocate<int>(40);
  int** links = Allocate<int*>(40);
  Ints elsewhere(40);
  for (int i = 0; i < 40; ++i) links[i] = i % 2 == 0 ? &counts[i] : &elsewhere[i];
  ASSERT_CL(clSetKernelArgSVMPointer(kernel, 0, counts) | clSetKernelArgSVMPointer(kernel, 1, links));
  ASSERT_CL(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof counts, &counts));
  ASSERT_CL(Launch(kernel, {40}) | clFinish(queue));
  EXPECT_EQ(Ints(counts + 36, counts + 40), (Ints{22, 2, 22, 2}));
  EXPECT_EQ(elsewhere[39], 10);
}

TEST_F(Svm, ArgumentsMayPointIntoTheMiddleOfTheSameMemory) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global int* a, global int* b) { const int i = get_global_id(0); a[i] = 1; b[i - 32] = 2; a[i] += 10; })");
  Ints system(64);
  for (int* memory : {Allocate<int>(64), system.data()}) {
    ASSERT_CL(clSetKernelArgSVMPointer(kernel, 0, memory) | clSetKernelArgSVMPointer(kernel, 1, memory + 32));
    ASSERT_CL(Launch(kernel, {32}) | clFinish(queue));
    EXPECT_EQ(memory[31], 12);
  }
  cl_mem buffer = Upload(Ints(32));
  SetArguments(kernel, buffer);
  ASSERT_CL(Launch(kernel, {32}));
  EXPECT_EQ(Download(buffer), Ints(32, 11));
}

TEST_F(Svm, CommandsFillCopyMapAndFreeInOrder) {
  int* memory = Allocate<int>(4);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, memory, nullptr);
  EXPECT_TRUE(Query<cl_bool>(clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
  ASSERT_CL(clReleaseMemObject(buffer));
  const int seven = 7;
  Ints copy(4);
  ASSERT_CL(clEnqueueSVMMemFill(queue, memory, &seven, 4, 16, 0, nullptr, nullptr));
  ASSERT_CL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, memory, 16, 0, nullptr, nullptr));
  memory[2] = 8;
  ASSERT_CL(clEnqueueSVMUnmap(queue, memory, 0, nullptr, nullptr));
  ASSERT_CL(clEnqueueSVMMemcpy(queue, CL_FALSE, copy.data(), memory, 16, 0, nullptr, nullptr));
  void* freed = nullptr;
  const auto note = [](cl_command_queue, cl_uint, void** pointers, void* out) {
    *static_cast<void**>(out) = pointers[0];
  };
  ASSERT_CL(clEnqueueSVMFree(queue, 1, std::vector<void*>{memory}.data(), note, &freed, 0, nullptr, nullptr));
  ASSERT_CL(clFinish(queue));
  EXPECT_EQ(copy, (Ints{7, 7, 8, 7}));
  EXPECT_EQ(freed, memory);
}

TEST_F(Svm, MistakesAreRefused) {
  EXPECT_EQ(clSVMAlloc(context, 0, 0, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context, 0, SIZE_MAX, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context, 0, 4, 3), nullptr);
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 4, 0), nullptr);
  char* memory = Allocate<char>(16);
  EXPECT_EQ(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, memory + 4, 8, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueSVMMemFill(queue, memory + 8, "x", 1, 9, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(ErrorOf(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 17, memory), CL_INVALID_BUFFER_SIZE);
}

}  // namespace
}  // namespace heddle
