// The ICD lives in someone else's process and must leave it as it found it.

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <atomic>
#include <bit>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <thread>

#include "platform/os/files.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

// A child lacks its parent's threads, or ends in the middle of its work, so it would only seem to leak.
bool is_child = false;
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LeakSanitizer's hook.
extern "C" int __lsan_is_turned_off() { return is_child; }

// Exit handlers run last first, so this one runs after any of the driver's.
bool lingers_at_exit = false;
[[gnu::constructor]] void RegisterLingering() {
  std::atexit([] { usleep(lingers_at_exit ? 150'000 : 0); });
}

// Changes whenever one of the driver's threads runs.
std::string RunTimesOfOwnThreads() {
  std::string times;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    if (!os::ReadFile(task.path() / "comm").value_or("").starts_with("heddle-")) continue;
    // The id that pthread_getcpuclockid would give.
    const clockid_t clock = -8 * std::stoi(task.path().filename()) - 2;
    timespec time = {};
    EXPECT_TRUE(clock_gettime(clock, &time) == 0 || !std::filesystem::exists(task));
    times += std::to_string(time.tv_sec) + "." + std::to_string(time.tv_nsec) + " ";
  }
  return times;
}

class Guest : public DeviceTest {
 protected:
  // Runs `body`, which gives the exit code, in a forked child that ends by calling exit. Returns the wait status.
  static int InChild(const std::function<int()>& body) {
    std::fflush(nullptr);
    const pid_t child = fork();
    is_child = child == 0;
    if (is_child) std::exit(body());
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
  EXPECT_EQ(clBuildProgram(Source("kernel void k( {"), 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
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

// The work goes on for a while after every destructor that the driver may have registered has run.
TEST_F(Guest, TheHostMayExitWithBuildsAndKernelsInFlight) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_while_busy = [&] {
    std::atomic<int> rounds = 0;
    cl_mem buffer = Upload(Ints(1 << 16));
    std::thread([&] {
      for (;; ++rounds) {
        const std::string source =
            "kernel void k(global float* p) { p[get_global_id(0)] += tan(*p + " + std::to_string(rounds) + "); }";
        const char* text = source.c_str();
        cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
        clBuildProgram(program, 1, &device, nullptr, nullptr, nullptr);
        cl_kernel kernel = clCreateKernel(program, "k", nullptr);
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
        Launch(kernel, {1 << 16});
      }
    }).detach();
    while (rounds == 0) std::this_thread::yield();
    is_child = lingers_at_exit = true;
    std::exit(3);
  };
  EXPECT_EXIT(exit_while_busy(), testing::ExitedWithCode(3), "");
}

TEST_F(Guest, TheHostMayExitWhileAKernelNeverEnds) {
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

// No thread so much as wakes, even with a command held back.
TEST_F(Guest, AnIdleQueueUsesNoProcessor) {
  cl_kernel kernel = BuildKernel("kernel void k(global int* p) { ++p[get_global_id(0)]; }");
  SetArguments(kernel, Upload(Ints(1 << 18)));
  ASSERT_CL(Launch(kernel, {1 << 18}) | clFinish(queue));
  cl_event gate = Create(clCreateUserEvent, context);
  ASSERT_CL(clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr) | Launch(kernel, {1 << 18}));
  bool has_settled = false;
  for (int attempt = 0; attempt < 100 && !has_settled; ++attempt) {
    const std::string before = RunTimesOfOwnThreads();
    usleep(50'000);
    has_settled = RunTimesOfOwnThreads() == before;
  }
  EXPECT_TRUE(has_settled);
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
}

}  // namespace
}  // namespace heddle
