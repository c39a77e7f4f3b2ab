// The ICD lives in someone else's process and must leave it as it found it.

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <bit>
#include <cfenv>
#include <csignal>
#include <cstdlib>

#include "testing/device/fixture.h"

namespace heddle {
namespace {

class Guest : public DeviceTest {
 protected:
  // Runs `body`, which gives the exit code, in a forked child that ends by calling exit. Returns the wait status.
  static int InChild(const std::function<int()>& body) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) std::exit(body());
    int status = -1;
    waitpid(child, &status, 0);
    return status;
  }

  bool IsCpuOnly() const {
    return devices.size() == 1 && Query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
  }
};

TEST_F(Guest, NeitherUsesNorChangesTheHostsFloatEnvironment) {
  const int denormal = 3;
  cl_mem buffer = Upload({std::bit_cast<int>(1.0F), denormal, 0, 0, 0, 0});
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetround(FE_DOWNWARD);
  feenableexcept(FE_DIVBYZERO | FE_INVALID);
  _mm_setcsr((_mm_getcsr() | 0x8040) & ~_MM_EXCEPT_MASK);  // Flush denormals, in and out.
  const unsigned hostile = _mm_getcsr();

  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global float* p) { p[3] = p[0] - 0x1p-30f; p[4] = p[1] + p[1]; p[5] = p[0] / p[2]; })");
  SetArguments(kernel, buffer);
  // Later launches are known to be brief, and run on this thread.
  for (int launch = 0; launch < 20; ++launch) EXPECT_CL(Launch(kernel, {1}) | clFinish(queue));
  const unsigned afterwards = _mm_getcsr();
  const int rounding = std::fegetround();
  std::fesetenv(&saved);

  EXPECT_EQ(afterwards, hostile);
  EXPECT_EQ(rounding, FE_DOWNWARD);
  const Ints result = Download(buffer);
  const bool has_denormals = Query<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM;
  EXPECT_EQ(Ints(result.begin() + 3, result.end()),
            (Ints{std::bit_cast<int>(1.0F), has_denormals ? 2 * denormal : 0, 0x7f800000}));
}

TEST_F(Guest, InstallsNoSignalHandlers) {
  EXPECT_CL(Launch(BuildKernel("kernel void k() {}"), {1}) | clFinish(queue));
  for (int signal = 1; signal < SIGSYS; ++signal) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    EXPECT_TRUE(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) << signal;
  }
}

TEST_F(Guest, WorksFromAThreadWithASmallStack) {
  cl_mem out = Upload(Ints(64));
  std::function<void()> body = [&] {
    cl_kernel kernel = BuildKernel(R"(
      kernel void k(global int* out) {
        int big[32700];
        for (int i = 0; i < 32700; ++i) big[i] = i + get_global_id(0);
        out[get_global_id(0)] = big[out[get_global_id(0)] + 5];
      })");
    SetArguments(kernel, out);
    EXPECT_CL(Launch(kernel, {64}) | clFinish(queue));
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  pthread_t thread{};
  const auto run = [](void* function) -> void* { return (*static_cast<std::function<void()>*>(function))(), nullptr; };
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &body), 0);
  pthread_join(thread, nullptr);
  EXPECT_EQ(Download(out), Iota(64, 5));
}

TEST_F(Guest, AForkedChildRunsKernelsOnAnInheritedQueue) {
  if (!IsCpuOnly()) GTEST_SKIP() << "GPU drivers do not survive a fork";
  constexpr size_t kItems = 1 << 20;
  cl_mem buffer = Upload(Ints(kItems));
  cl_kernel kernel = BuildKernel("kernel void k(global int* p) { ++p[get_global_id(0)]; }");
  SetArguments(kernel, buffer);
  ASSERT_CL(Launch(kernel, {kItems}) | clFinish(queue));
  EXPECT_EQ(InChild([&] {
              cl_kernel fresh = BuildKernel("kernel void k(global int* p) { p[get_global_id(0)] *= 5; }");
              SetArguments(fresh, buffer);
              Launch(kernel, {kItems});
              Launch(fresh, {kItems});
              cl_event* done = NewEvent();
              clEnqueueMarker(queue, done);
              while (StatusOf(*done) > CL_COMPLETE) usleep(100);  // Only the child's own threads can get it done.
              return Download(buffer) == Ints(kItems, 10) ? 0 : 1;
            }),
            0);
  EXPECT_TRUE(Download(buffer) == Ints(kItems, 1));
}

TEST_F(Guest, TheHostMayExitWithWorkInFlight) {
  if (!IsCpuOnly()) GTEST_SKIP() << "GPU drivers do not survive a fork";
  cl_kernel endless = BuildKernel("kernel void k(global volatile int* p) { while (p[0] == 0) p[1] = 1; }");
  SetArguments(endless, Upload({0, 0}));
  const int status = InChild([&] {
    cl_event* event = NewEvent();
    const size_t items = 4096;
    clEnqueueNDRangeKernel(queue, endless, 1, nullptr, &items, nullptr, 0, nullptr, event);
    while (StatusOf(*event) > CL_RUNNING) usleep(100);
    return 3;
  });
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 3) << status;
}

}  // namespace
}  // namespace heddle
