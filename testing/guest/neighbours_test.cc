// Heddle beside other compilers in one process. PEER_DRIVERS may list drivers, as testing/speed/peers prints them.

#include <dlfcn.h>

#include <cstdlib>
#include <thread>

#include "absl/strings/str_split.h"
#include "testing/device/fixture.h"
#include "testing/shell.h"

namespace heddle {
namespace {

template <typename Function>
Function* Find(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

// Builds and runs a kernel of its own for each `factor`.
void ExpectWorks(cl_platform_id platform, int factor) {
  cl_device_id device = nullptr;
  ASSERT_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  const char* source =
      "kernel void k(global int* p) { p[get_global_id(0)] = F * rint(exp2((float)p[get_global_id(0)])); }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  ASSERT_CL(clBuildProgram(program, 1, &device, ("-DF=" + std::to_string(factor)).c_str(), nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  Ints values(4096, 3);
  const size_t items = values.size();
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * items, values.data(), nullptr);
  ASSERT_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  ASSERT_CL(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  ASSERT_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4 * items, values.data(), 0, nullptr, nullptr));
  EXPECT_EQ(values, Ints(items, 8 * factor));
  EXPECT_CL(clReleaseMemObject(buffer) | clReleaseKernel(kernel) | clReleaseProgram(program) |
            clReleaseCommandQueue(queue) | clReleaseContext(context));
}

TEST(Neighbours, SeeOnlyTheIcdsSymbols) {
  EXPECT_EQ(RunShell("llvm-nm-22 --dynamic --defined-only --just-symbol-name \"$OCL_ICD_VENDORS\"").output,
            "clGetExtensionFunctionAddress\nclGetExtensionFunctionAddressForPlatform\nclGetPlatformInfo\n"
            "clIcdGetPlatformIDsKHR\n");
}

TEST(Neighbours, AnotherLlvmKeepsItsTargetsAndOptionsToItself) {
  if (std::getenv("PEER_DRIVERS") != nullptr) GTEST_SKIP() << "PoCL crashes beside this LLVM, even without Heddle";
  // Before Heddle, and where every library's symbols are looked up.
  void* const llvm = dlopen("libLLVM.so.22.1", RTLD_NOW | RTLD_GLOBAL);
  ASSERT_NE(llvm, nullptr);
  // This would make Heddle's code generator stop early.
  const char* const options[] = {"host", "-stop-before=finalize-isel"};
  Find<void(int, const char* const*, const char*)>(llvm, "LLVMParseCommandLineOptions")(2, options, "");
  ExpectWorks(FirstPlatform(), 1);
  EXPECT_EQ(Find<void*()>(llvm, "LLVMGetFirstTarget")(), nullptr);
}

TEST(Neighbours, OtherDriversBuildAndRunAtTheSameTime) {
  const char* peers = std::getenv("PEER_DRIVERS");
  if (peers == nullptr) GTEST_SKIP();
  std::vector<cl_platform_id> platforms = {FirstPlatform()};
  for (const auto peer : absl::StrSplit(peers, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
    void* library = dlopen(std::string(peer.substr(peer.find('=') + 1)).c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    void* list = Find<void*(const char*)>(library, "clGetExtensionFunctionAddress")("clIcdGetPlatformIDsKHR");
    ASSERT_CL(reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(list)(1, &platforms.emplace_back(), nullptr));
  }
  std::vector<std::jthread> threads;
  threads.reserve(platforms.size());
  for (cl_platform_id platform : platforms) {
    threads.emplace_back([=] {
      for (int factor = 2; factor < 7; ++factor) ExpectWorks(platform, factor);
    });
  }
  threads.clear();
  ExpectWorks(platforms.front(), 7);
}

}  // namespace
}  // namespace heddle
