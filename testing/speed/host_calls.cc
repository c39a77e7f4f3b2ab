// Times what an OpenCL host program pays outside its kernels. Prints "name microseconds" lines.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

void Check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::printf("failed %d\n", status);
  std::exit(1);
}

template <typename Body>
void Time(const char* name, int repeats, int per, Body body) {
  std::vector<double> times;
  for (int i = 0; i < repeats; ++i) {
    auto start = std::chrono::steady_clock::now();
    body();
    times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  std::printf("%s %.2f\n", name, times[times.size() / 2] / per);
}

}  // namespace

int main(int argc, char** argv) {
  const bool gpu = argc > 1 && std::string(argv[1]) == "gpu";
  cl_int status;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  Time("start_up", 1, 1, [&] {
    cl_platform_id platform;
    Check(clGetPlatformIDs(1, &platform, nullptr));
    Check(clGetDeviceIDs(platform, gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    Check(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    Check(status);
  });

  constexpr size_t kBytes = 64 << 20, kSide = 2048, kItems = 64;
  std::vector<char> host(kBytes, 1);
  auto buffer = [&] { return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, kBytes, host.data(), nullptr); };
  cl_mem a = buffer(), b = buffer();
  cl_kernel kernel;
  auto launch = [&] {
    Check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &kItems, &kItems, 0, nullptr, nullptr));
  };
  auto finish = [&] { Check(clFinish(queue)); };
  const std::string name = "k" + std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());
  const std::string source = "kernel void " + name + "(global int* p) { p[get_global_id(0)]++; }";
  auto build_and_run = [&] {
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    Check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    kernel = clCreateKernel(program, name.c_str(), nullptr);
    Check(clSetKernelArg(kernel, 0, sizeof a, &a));
    launch();
    finish();
  };
  Time("first_build_and_run", 1, 1, build_and_run);
  Time("cached_build_and_run", 5, 1, build_and_run);
  Time("launch_and_finish", 2000, 1, [&] {
    launch();
    finish();
  });
  Time("launch_and_flush", 15, 100, [&] {
    for (int i = 0; i < 100; ++i) {
      launch();
      Check(clFlush(queue));
    }
    finish();
  });
  Time("launch_in_batch", 15, 1000, [&] {
    for (int i = 0; i < 1000; ++i) launch();
    finish();
  });

  auto read = [&](size_t bytes) {
    Check(clEnqueueReadBuffer(queue, a, CL_TRUE, 0, bytes, host.data(), 0, nullptr, nullptr));
  };
  Time("read_4_bytes", 2000, 1, [&] { read(4); });
  Time("read_64_mib", 15, 1, [&] { read(kBytes); });
  Time("write_64_mib", 15, 1, [&] {
    Check(clEnqueueWriteBuffer(queue, a, CL_TRUE, 0, kBytes, host.data(), 0, nullptr, nullptr));
    finish();
  });
  Time("copy_64_mib", 15, 1, [&] {
    Check(clEnqueueCopyBuffer(queue, a, b, 0, 0, kBytes, 0, nullptr, nullptr));
    finish();
  });
  auto fill = [&](cl_mem to, size_t pattern, size_t bytes) {
    Check(clEnqueueFillBuffer(queue, to, "0123456789abcdef", pattern, 0, bytes, 0, nullptr, nullptr));
    finish();
  };
  Time("fill_64_mib", 15, 1, [&] { fill(b, 16, kBytes); });
  Time("new_buffer_16_mib", 30, 1, [&] {
    cl_mem fresh = clCreateBuffer(context, 0, 16 << 20, nullptr, nullptr);
    fill(fresh, 4, 16 << 20);
    Check(clReleaseMemObject(fresh));
  });
  const size_t origin[3] = {}, strip[3] = {200, 16384, 1}, square[3] = {kSide, kSide, 1};
  Time("copy_rect_narrow", 15, 1, [&] {
    Check(clEnqueueCopyBufferRect(queue, a, b, origin, origin, strip, 4096, 0, 256, 0, 0, nullptr, nullptr));
    finish();
  });
  cl_bool has_images;
  Check(clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, nullptr));
  if (!has_images) return 0;
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  cl_image_desc shape = {};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = shape.image_height = kSide;
  cl_mem image = clCreateImage(context, 0, &format, &shape, nullptr, &status);
  Check(status);
  const float colour[4] = {0.1f, 0.2f, 0.3f, 1};
  Time("fill_image", 15, 1, [&] {
    Check(clEnqueueFillImage(queue, image, colour, origin, square, 0, nullptr, nullptr));
    finish();
  });
  Time("buffer_to_image", 15, 1, [&] {
    Check(clEnqueueCopyBufferToImage(queue, a, image, 0, origin, square, 0, nullptr, nullptr));
    finish();
  });
}
