// Runs random kernels on the device and compares every buffer with the interpreter's. FUZZ_SEEDS=FIRST:END in the
// environment picks the kernels.
#include <cstdlib>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "testing/device/fixture.h"
#include "testing/fuzz/generator.h"

namespace heddle::fuzz {
namespace {

auto Seeds() {
  const char* text = std::getenv("FUZZ_SEEDS");
  const std::pair<std::string, std::string> bounds = absl::StrSplit(text ? text : "0:20", ':');
  return testing::Range(std::stoi(bounds.first), std::stoi(bounds.second));
}

class RandomKernels : public DeviceTest, public testing::WithParamInterface<int> {
 protected:
  template <typename T>
  cl_mem Copy(std::vector<T>& data) {
    return Create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, data.size() * sizeof(T), data.data());
  }

  template <typename T>
  void ExpectContents(const char* name, cl_mem buffer, const std::vector<T>& expected) {
    std::vector<T> actual(expected.size());
    ASSERT_CL(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, actual.size() * sizeof(T), actual.data(), 0, nullptr, nullptr));
    const auto [wrong, right] = std::ranges::mismatch(actual, expected);
    if (wrong != actual.end())
      FAIL() << name << "[" << wrong - actual.begin() << "] is " << +*wrong << ", not " << +*right;
  }
};

TEST_P(RandomKernels, MatchTheInterpreter) {
  const RandomKernel random = GenerateKernel(GetParam());
  const fuzz::Launch& launch = random.launch;
  Sizes global;
  Sizes local;
  Sizes offset;
  for (unsigned dimension = 0; dimension < launch.dimensions; ++dimension) {
    global.push_back(launch.GlobalSize(dimension));
    local.push_back(launch.local_size[dimension]);
    offset.push_back(launch.offset[dimension]);
  }
  Buffers buffers = InitialBuffers(launch, GetParam());
  const cl_kernel kernel = BuildKernel(random.source);
  const cl_mem words = Copy(buffers.words);
  const cl_mem bytes = Copy(buffers.bytes);
  const cl_mem counters = Copy(buffers.counters);
  SetArguments(kernel, Copy(buffers.input), words, bytes, counters, launch.scalars[0], launch.scalars[1]);
  EXPECT_CL(Launch(kernel, global, local, offset));

  Interpret(random, buffers);
  ExpectContents("words", words, buffers.words);
  ExpectContents("bytes", bytes, buffers.bytes);
  ExpectContents("counters", counters, buffers.counters);
  EXPECT_FALSE(HasFailure()) << absl::StrFormat(
      "global %s, local %s, offset %s, scalars %s\n%s\n%s", absl::StrJoin(global, " "), absl::StrJoin(local, " "),
      absl::StrJoin(offset, " "), absl::StrJoin(launch.scalars, " "), reported, random.source);
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomKernels, Seeds(), testing::PrintToStringParamName());

}  // namespace
}  // namespace heddle::fuzz
