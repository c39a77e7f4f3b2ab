#include <atomic>
#include <cstdint>
#include <thread>

#include "testing/device/fixture.h"

namespace heddle {
namespace {

class Svm : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || Has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) return;
    EXPECT_EQ(clEnqueueSVMUnmap(queue, &reported, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    GTEST_SKIP();
  }

  bool Has(cl_bitfield capability) {
    return (Query<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) & capability) != 0;
  }

  // The context frees what is left.
  template <typename T>
  T* Allocate(const std::vector<T>& values) {
    void* memory = clSVMAlloc(context, 0, values.size() * sizeof(T), 0);
    EXPECT_CL(
        clEnqueueSVMMemcpy(queue, CL_TRUE, memory, values.data(), values.size() * sizeof(T), 0, nullptr, nullptr));
    return static_cast<T*>(memory);
  }

  Ints Read(int* memory, size_t count) {
    EXPECT_CL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, memory, count * sizeof(int), 0, nullptr, nullptr));
    Ints values(memory, memory + count);
    EXPECT_CL(clEnqueueSVMUnmap(queue, memory, 0, nullptr, nullptr));
    return values;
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
  int* counts = Allocate(Ints(40));
  int* elsewhere = Allocate(Ints(40));
  std::vector<int*> links(40);
  for (int i = 0; i < 40; ++i) links[i] = i % 2 == 0 ? &counts[i] : &elsewhere[i];
  ASSERT_CL(clSetKernelArgSVMPointer(kernel, 0, counts) | clSetKernelArgSVMPointer(kernel, 1, Allocate(links)));
  // Naming one allocation lets the kernel reach the other too.
  ASSERT_CL(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(int*), &links.front()));
  ASSERT_CL(Launch(Create(clCloneKernel, kernel), {40}));
  EXPECT_EQ(Read(counts + 36, 4), (Ints{22, 2, 22, 2}));
  EXPECT_EQ(Read(elsewhere + 38, 2), (Ints{0, 10}));
}

TEST_F(Svm, KernelsIndexBackwardsFromTheMiddleOfTheSameMemory) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global int* a, global int* b) { const int i = get_global_id(0); a[i] = 1; b[i - 32] = 2; a[i] += 10; })");
  int* memory = Allocate(Ints(64));
  ASSERT_CL(clSetKernelArgSVMPointer(kernel, 0, memory) | clSetKernelArgSVMPointer(kernel, 1, memory + 32));
  ASSERT_CL(Launch(kernel, {32}));
  EXPECT_EQ(Read(memory, 32), Ints(32, 12));
  cl_mem buffer = Upload(Ints(32));
  SetArguments(kernel, buffer);
  ASSERT_CL(Launch(kernel, {32}));
  EXPECT_EQ(Download(buffer), Ints(32, 11));
}

TEST_F(Svm, KernelsTakePointersWithOnlyTheirElementsAlignment) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global const int* in, global int* out) {
      const int i = 4 * get_global_id(0);
      out[get_global_id(0)] = in[i] + in[i + 1] + in[i + 2] + in[i + 3];
    })");
  int* in = Allocate(Iota(12));
  int* out = Allocate(Ints(2));
  for (int start = 0; start < 4; ++start) {
    ASSERT_CL(clSetKernelArgSVMPointer(kernel, 0, in + start) | clSetKernelArgSVMPointer(kernel, 1, out));
    ASSERT_CL(Launch(kernel, {2}));
    EXPECT_EQ(Read(out, 2), (Ints{4 * start + 6, 4 * start + 22}));
  }
}

TEST_F(Svm, KernelsShareAnyMemoryWithTheHostAsTheyRunOrRefuseIt) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global atomic_int* p) {
      atomic_store(&p[0], 1);
      while (atomic_load(&p[1]) == 0) {}
      atomic_fetch_add(&p[0], 10);
    })",
                                 "-cl-std=CL3.0");
  std::atomic<int> flags[2] = {0, 0};
  ASSERT_CL(clSetKernelArgSVMPointer(kernel, 0, flags));
  const bool is_shared = Has(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) && Has(CL_DEVICE_SVM_ATOMICS);
  ASSERT_EQ(Launch(kernel, {1}), is_shared ? CL_SUCCESS : CL_INVALID_OPERATION);
  if (!is_shared) return;
  while (flags[0] == 0) std::this_thread::yield();
  flags[1] = 1;
  ASSERT_CL(clFinish(queue));
  EXPECT_EQ(flags[0], 11);
}

TEST_F(Svm, ABufferOverAnAllocationIsTheSameBytesOnEveryDevice) {
  int* memory = Allocate(Iota(96));
  cl_mem buffer = Create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 64 * sizeof(int), memory + 32);
  cl_mem part = SubBuffer(buffer, 32, 32);
  EXPECT_TRUE(Query<cl_bool>(clGetMemObjectInfo, part, CL_MEM_USES_SVM_POINTER));
  EXPECT_EQ(Query<size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET), 0);
  EXPECT_EQ(Query<size_t>(clGetMemObjectInfo, part, CL_MEM_OFFSET), 128);
  int mark = -1;
  for (cl_device_id each : devices) {
    cl_command_queue other = Create(clCreateCommandQueue, context, each, 0);
    ASSERT_CL(clEnqueueFillBuffer(other, part, &--mark, 4, 0, 4, 0, nullptr, nullptr));
    ASSERT_CL(clFinish(other));
    EXPECT_EQ(Read(memory + 63, 3), (Ints{63, mark, 65}));
  }
}

TEST_F(Svm, CommandsFillCopyMapAndFreeInOrder) {
  int* memory = Allocate(Ints(4));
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
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0), nullptr);
  char* memory = Allocate(std::vector<char>(16));
  EXPECT_EQ(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, memory + 4, 8, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueSVMMemFill(queue, memory + 8, "x", 1, 9, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(ErrorOf(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 17, memory), CL_INVALID_BUFFER_SIZE);
}

}  // namespace
}  // namespace heddle
