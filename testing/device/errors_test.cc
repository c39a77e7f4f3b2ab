#include <cstdint>

#include "testing/device/fixture.h"

namespace heddle {
namespace {

using Errors = DeviceTest;

constexpr cl_bitfield kUnknownBit = cl_bitfield{1} << 40;

TEST_F(Errors, Devices) {
  cl_uint count = 7;
  cl_device_id found = nullptr;
  EXPECT_EQ(clGetDeviceIDs(platform, kUnknownBit, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, &found, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &count), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0);
  EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof count, &count, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceInfo(device, CL_PLATFORM_NAME, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Errors, NoneForAnyDeviceQueryOfOpenCl3) {
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; ++name) {
    size_t size = 0;
    EXPECT_CL(clGetDeviceInfo(device, name, 0, nullptr, &size)) << std::hex << name;
  }
}

TEST_F(Errors, HandlesOfAnotherType) {
  EXPECT_EQ(clRetainDevice(reinterpret_cast<cl_device_id>(context)), CL_INVALID_DEVICE);
  EXPECT_EQ(clRetainContext(reinterpret_cast<cl_context>(queue)), CL_INVALID_CONTEXT);
  EXPECT_EQ(clFinish(reinterpret_cast<cl_command_queue>(context)), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clReleaseMemObject(reinterpret_cast<cl_mem>(queue)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clReleaseProgram(reinterpret_cast<cl_program>(queue)), CL_INVALID_PROGRAM);
  EXPECT_EQ(clReleaseKernel(reinterpret_cast<cl_kernel>(queue)), CL_INVALID_KERNEL);
  EXPECT_EQ(clReleaseEvent(reinterpret_cast<cl_event>(queue)), CL_INVALID_EVENT);
  EXPECT_EQ(clReleaseSampler(reinterpret_cast<cl_sampler>(queue)), CL_INVALID_SAMPLER);
}

TEST_F(Errors, ContextsAndQueues) {
  const cl_context_properties twice[] = {CL_CONTEXT_INTEROP_USER_SYNC, 0, CL_CONTEXT_INTEROP_USER_SYNC, 0, 0};
  EXPECT_EQ(ErrorOf(clCreateContext, twice, 1, &device, nullptr, nullptr), CL_INVALID_PROPERTY);
  EXPECT_EQ(ErrorOf(clCreateContext, nullptr, 1, &device, nullptr, &reported), CL_INVALID_VALUE);
  const cl_device_id with_null[] = {device, nullptr};
  EXPECT_EQ(ErrorOf(clCreateContext, nullptr, 2, with_null, nullptr, nullptr), CL_INVALID_DEVICE);

  EXPECT_EQ(ErrorOf(clCreateCommandQueue, context, nullptr, 0), CL_INVALID_DEVICE);
  EXPECT_EQ(ErrorOf(clCreateCommandQueue, context, device, kUnknownBit), CL_INVALID_VALUE);
  const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                           CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  EXPECT_EQ(ErrorOf(clCreateCommandQueueWithProperties, context, device, on_device), CL_INVALID_QUEUE_PROPERTIES);
}

TEST_F(Errors, CreatingBuffers) {
  int host = 0;
  const auto create = [&](cl_mem_flags flags, size_t size, void* pointer) {
    return ErrorOf(clCreateBuffer, context, flags, size, pointer);
  };
  EXPECT_EQ(create(0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(create(0, SIZE_MAX, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(create(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(create(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &host), CL_INVALID_VALUE);
  EXPECT_EQ(create(CL_MEM_COPY_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
  EXPECT_EQ(create(0, 4, &host), CL_INVALID_HOST_PTR);

  cl_mem parent = Upload(Ints(64), CL_MEM_READ_ONLY);
  const auto cut = [&](cl_mem from, cl_mem_flags flags, cl_buffer_region region) {
    return ErrorOf(clCreateSubBuffer, from, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  EXPECT_EQ(cut(parent, CL_MEM_READ_WRITE, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(cut(parent, 0, {128, SIZE_MAX}), CL_INVALID_VALUE);
  EXPECT_EQ(cut(parent, 0, {0, 0}), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(cut(parent, 0, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(cut(SubBuffer(parent, 0, 8), 0, {0, 4}), CL_INVALID_MEM_OBJECT);
}

TEST_F(Errors, Transfers) {
  cl_mem buffer = Upload(Ints(64));
  cl_mem hidden = Upload({0}, CL_MEM_HOST_NO_ACCESS);
  cl_mem foreign =
      Create(clCreateBuffer, Create(clCreateContext, nullptr, 1, &device, nullptr, nullptr), 0, 4, nullptr);
  int host = 0;
  const auto read = [&](cl_mem from, size_t offset, void* to) {
    return clEnqueueReadBuffer(queue, from, CL_TRUE, offset, 4, to, 0, nullptr, nullptr);
  };
  EXPECT_EQ(read(nullptr, 0, &host), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(read(buffer, 253, &host), CL_INVALID_VALUE);
  EXPECT_EQ(read(buffer, SIZE_MAX - 1, &host), CL_INVALID_VALUE);
  EXPECT_EQ(read(buffer, 0, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(read(hidden, 0, &host), CL_INVALID_OPERATION);
  EXPECT_EQ(read(foreign, 0, &host), CL_INVALID_CONTEXT);

  EXPECT_EQ(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 3, 4, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueCopyBuffer(queue, buffer, SubBuffer(buffer, 32, 8), 130, 0, 4, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueFillBuffer(queue, buffer, &host, 3, 0, 6, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillBuffer(queue, buffer, &host, 4, 2, 4, 0, nullptr, nullptr), CL_INVALID_VALUE);

  const auto map = [&](cl_mem from, cl_map_flags flags, size_t size) {
    return ErrorOf(clEnqueueMapBuffer, queue, from, CL_TRUE, flags, 0, size, 0, nullptr, nullptr);
  };
  EXPECT_EQ(map(buffer, CL_MAP_READ, 0), CL_INVALID_VALUE);
  EXPECT_EQ(map(buffer, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 4), CL_INVALID_VALUE);
  EXPECT_EQ(map(hidden, CL_MAP_WRITE, 4), CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, &host, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Errors, Events) {
  cl_event user = Create(clCreateUserEvent, context);
  cl_event foreign = Create(clCreateUserEvent, Create(clCreateContext, nullptr, 1, &device, nullptr, nullptr));
  const cl_event mixed[] = {user, foreign};
  const cl_event with_null[] = {user, nullptr};
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 0, &user, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 2, with_null, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 2, mixed, nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clWaitForEvents(2, with_null), CL_INVALID_EVENT);
  EXPECT_EQ(clWaitForEvents(2, mixed), CL_INVALID_CONTEXT);
  EXPECT_EQ(clSetEventCallback(user, CL_QUEUED, [](cl_event, cl_int, void*) {}, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clSetUserEventStatus(user, CL_RUNNING), CL_INVALID_VALUE);
  EXPECT_CL(clSetUserEventStatus(user, CL_COMPLETE));
  EXPECT_EQ(clSetUserEventStatus(user, -1), CL_INVALID_OPERATION);

  cl_event* marker = NewEvent();
  ASSERT_CL(clEnqueueMarker(queue, marker));
  ASSERT_CL(clFinish(queue));
  EXPECT_EQ(clSetUserEventStatus(*marker, CL_COMPLETE), CL_INVALID_EVENT);
  EXPECT_EQ(clGetEventProfilingInfo(*marker, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST_F(Errors, Programs) {
  cl_program program = Source("kernel void k() {}");
  EXPECT_EQ(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, nullptr, nullptr), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(clBuildProgram(program, 1, nullptr, "", nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-nonsense", nullptr, nullptr), CL_INVALID_BUILD_OPTIONS);
  EXPECT_EQ(ErrorOf(clLinkProgram, context, 0, nullptr, "", 1, &program, nullptr, nullptr), CL_INVALID_OPERATION);
  const auto compile = [&](cl_program what, const char* options) {
    return clCompileProgram(what, 0, nullptr, options, 0, nullptr, nullptr, nullptr, nullptr);
  };
  EXPECT_EQ(compile(program, "-nonsense"), CL_INVALID_COMPILER_OPTIONS);
  EXPECT_EQ(compile(Source("junk"), ""), CL_COMPILE_PROGRAM_FAILURE);
  ASSERT_CL(compile(program, ""));
  EXPECT_EQ(ErrorOf(clLinkProgram, context, 0, nullptr, "-nonsense", 1, &program, nullptr, nullptr),
            CL_INVALID_LINKER_OPTIONS);

  ASSERT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  EXPECT_EQ(ErrorOf(clCreateKernel, program, "absent"), CL_INVALID_KERNEL_NAME);
  Create(clCreateKernel, program, "k");
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_INVALID_OPERATION);
}

TEST_F(Errors, KernelArguments) {
  cl_kernel kernel = BuildKernel("kernel void k(global int* p, local int* l, int n) {}");
  const int value = 0;
  EXPECT_EQ(clSetKernelArg(kernel, 3, 4, &value), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(kernel, 0, 4, &value), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof queue, &queue), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(kernel, 1, 4, &value), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(kernel, 1, 0, nullptr), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(kernel, 2, 4, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(kernel, 2, 2, &value), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(Launch(kernel, {1}), CL_INVALID_KERNEL_ARGS);

  cl_mem released = clCreateBuffer(context, 0, 4, nullptr, nullptr);
  SetArguments(kernel, released, LocalBytes{4}, value);
  ASSERT_CL(clReleaseMemObject(released));
  EXPECT_EQ(Launch(kernel, {1}), CL_INVALID_KERNEL_ARGS);
}

TEST_F(Errors, Ranges) {
  cl_kernel kernel = BuildKernel("kernel void k() {}");
  const auto most = Query<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  EXPECT_EQ(Launch(kernel, {1, 1, 1, 1}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(Launch(kernel, {SIZE_MAX, 2}), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(Launch(kernel, {2}, {}, {SIZE_MAX}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(Launch(kernel, {10}, {4}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(Launch(kernel, {10}, {0}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(Launch(kernel, {most, 2}, {most, 2}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(Launch(kernel, {2 * most}, {2 * most}), CL_INVALID_WORK_ITEM_SIZE);

  cl_kernel fixed = BuildKernel("__attribute__((reqd_work_group_size(4, 1, 1))) kernel void k() {}");
  EXPECT_EQ(Launch(fixed, {8}, {8}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(Launch(fixed, {6}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_CL(Launch(fixed, {8}));
}

TEST_F(Errors, AbsentFeatures) {
  EXPECT_EQ(ErrorOf(clCreatePipe, context, 0, 4, 4, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(ErrorOf(clCreateProgramWithBuiltInKernels, context, 1, &device, "k"), CL_INVALID_VALUE);
  EXPECT_EQ(clGetImageInfo(Upload({0}), CL_IMAGE_WIDTH, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_OPERATION);
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(reinterpret_cast<cl_context>(queue), device, queue), CL_INVALID_CONTEXT);
}

}  // namespace
}  // namespace heddle
