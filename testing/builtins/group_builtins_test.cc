// The builtins that need real work-groups, run on a device by kernels that check themselves.
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "platform/os/files.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

struct Variant {
  const char* file;
  const char* type;
  int sub_group_size;
  Sizes local_size;
};

// Work-groups of one work-item, of whole sub-groups, and with a partial last one.
const Variant kVariants[] = {
    {"sub_groups", "char", 32, {5, 3, 3}},    {"sub_groups", "ushort", 16, {1, 1, 1}},
    {"sub_groups", "int", 8, {21, 1, 1}},     {"sub_groups", "ulong", 16, {8, 4, 1}},
    {"sub_groups", "half", 8, {4, 3, 1}},     {"sub_groups", "float", 16, {64, 1, 1}},
    {"sub_groups", "double", 32, {67, 1, 1}}, {"work_groups", "int", 8, {89, 1, 1}},
    {"work_groups", "ulong", 32, {5, 3, 3}},  {"work_groups", "float", 16, {16, 16, 1}},
    {"work_groups", "half", 16, {1, 1, 1}},   {"atomics", "int", 16, {5, 3, 3}},
    {"atomics", "uint", 8, {32, 1, 1}},       {"atomics", "long", 16, {64, 1, 1}},
    {"atomics", "ulong", 8, {3, 1, 1}},
};

class SelfChecks : public DeviceTest {
 protected:
  void RunEveryKernel(cl_program program, const Sizes& local) {
    const Sizes global = {local[0] * 2, local[1], local[2] * 2};
    const size_t items = global[0] * global[1] * global[2];
    for (absl::string_view name : absl::StrSplit(QueryText(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ';')) {
      cl_kernel kernel = Create(clCreateKernel, program, std::string(name).c_str());
      cl_mem verdicts = Upload(Ints(items));
      SetArguments(kernel, verdicts, Upload(Ints(items * 8 + 1024)));
      ASSERT_CL(Launch(kernel, global, local, {3, 0, 5})) << name << ": " << reported;
      EXPECT_THAT(Download(verdicts), testing::Each(-1)) << name;
    }
  }
};

class GroupBuiltins : public SelfChecks, public testing::WithParamInterface<Variant> {};

TEST_P(GroupBuiltins, EveryCheckPasses) {
  const auto& [file, type, sub_group_size, local] = GetParam();
  if (type == std::string("half") && Query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF) == 0)
    GTEST_SKIP();
  const std::string options =
      absl::StrFormat("-cl-std=CL3.0 -w -I testing/builtins -DT=%s -DSUB_GROUP_SIZE=%d", type, sub_group_size);
  cl_program program = Build(absl::StrFormat("#include \"%s.cl\"", file), options.c_str());
  RunEveryKernel(program, local);
}

INSTANTIATE_TEST_SUITE_P(, GroupBuiltins, testing::ValuesIn(kVariants),
                         [](const auto& test) { return absl::StrFormat("%s_%s", test.param.file, test.param.type); });

class FromSpirv : public SelfChecks, public testing::WithParamInterface<const char*> {};

TEST_P(FromSpirv, EveryCheckPasses) {
  const std::string il = os::ReadFile(absl::StrFormat("testing/builtins/%s.spv", GetParam())).value();
  cl_program program = Create(clCreateProgramWithIL, context, il.data(), il.size());
  ASSERT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr)) << BuildLog(program);
  RunEveryKernel(program, {5, 3, 3});
}

INSTANTIATE_TEST_SUITE_P(, FromSpirv, testing::Values("atomics", "sub_groups", "work_groups"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace heddle
