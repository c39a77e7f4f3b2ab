// An ordinary OpenCL host program: loads the binary of mandelbrot.cl, runs it, checks it and draws it.

#include <CL/opencl.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string_view>
#include <vector>

namespace {

constexpr int kWidth = 1536;
constexpr int kHeight = 1152;
constexpr int kLimit = 256;
constexpr float kLeft = -2.2F;
constexpr float kTop = -1.125F;
constexpr float kPixelSize = 3.0F / kWidth;

void Check(cl_int status, const char* step) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "demo: cannot %s: OpenCL error %d\n", step, status);
  std::exit(EXIT_FAILURE);
}

template <typename Body>
double Milliseconds(const Body& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

int StepsOnHost(int x, int y) {
  const float cx = kLeft + x * kPixelSize;
  const float cy = kTop + y * kPixelSize;
  int n = 0;
  for (float zx = 0, zy = 0; n < kLimit && zx * zx + zy * zy <= 4; ++n) {
    const float next_x = zx * zx - zy * zy + cx;
    zy = 2 * zx * zy + cy;
    zx = next_x;
  }
  return n;
}

void Draw(const std::vector<int>& steps) {
  constexpr std::string_view kShades = "   ..::--==++**#";
  constexpr int kPixelsPerColumn = kWidth / 76;
  for (int y = kPixelsPerColumn; y < kHeight; y += 2 * kPixelsPerColumn) {
    for (int x = 0; x < kWidth; x += kPixelsPerColumn) {
      const size_t n = steps[y * kWidth + x];
      std::putchar(n == kLimit ? '@' : kShades[std::min(n, kShades.size()) - 1]);
    }
    std::putchar('\n');
  }
}

cl::Device FindDevice() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() == "Heddle") platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
  }
  Check(devices.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS, "find Heddle's CPU device");
  return devices.front();
}

cl::Kernel LoadKernel(const cl::Device& device, const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
  cl_int status = CL_SUCCESS;
  const cl::Program program(cl::Context(device), {device}, {binary}, nullptr, &status);
  Check(status, "load the binary");
  Check(program.build(), "build the program");
  return {program, "mandelbrot"};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: demo BINARY\n", stderr);
    return EXIT_FAILURE;
  }
  const cl::Device device = FindDevice();
  cl::Kernel kernel = LoadKernel(device, argv[1]);
  const auto context = kernel.getInfo<CL_KERNEL_CONTEXT>();
  cl::CommandQueue queue(context);

  std::vector<int> steps(kWidth * kHeight);
  const cl::Buffer buffer(context, CL_MEM_WRITE_ONLY, steps.size() * sizeof(int));
  const double device_ms = Milliseconds([&] {
    cl_int status = CL_SUCCESS;
    cl::KernelFunctor<cl::Buffer, float, float, float, int> mandelbrot(kernel);
    mandelbrot({queue, {kWidth, kHeight}}, buffer, kLeft, kTop, kPixelSize, kLimit, status);
    Check(status, "launch the kernel");
    Check(queue.enqueueReadBuffer(buffer, CL_TRUE, 0, steps.size() * sizeof(int), steps.data()), "read the result");
  });
  int wrong = 0;
  const double host_ms = Milliseconds([&] {
    for (int i = 0; i < kWidth * kHeight; ++i) wrong += steps[i] != StepsOnHost(i % kWidth, i / kWidth);
  });

  if (wrong > 0) {
    std::fprintf(stderr, "demo: %d pixels differ from the host's\n", wrong);
    return EXIT_FAILURE;
  }
  Draw(steps);
  std::printf("\nHeddle on %s: %dx%d pixels in %.1f ms.\nPlain C++ on one core gives the same pixels in %.1f ms.\n",
              device.getInfo<CL_DEVICE_NAME>().c_str(), kWidth, kHeight, device_ms, host_ms);
  return EXIT_SUCCESS;
}
