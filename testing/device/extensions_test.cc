#include <set>

#include "spirv/unified1/spirv.hpp11"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

using testing::Contains;
using testing::StrEq;

class Extensions : public DeviceTest {
 protected:
  EXTENSION_FUNCTION(clGetKernelSuggestedLocalWorkSizeKHR);
};

TEST_F(Extensions, EachDeviceHasAUuidOfItsOwn) {
  std::set<std::vector<cl_uchar>> uuids = {std::vector<cl_uchar>(CL_UUID_SIZE_KHR)};
  for (cl_device_id each : devices) {
    const auto uuid = QueryArray<cl_uchar>(clGetDeviceInfo, each, CL_DEVICE_UUID_KHR);
    EXPECT_EQ(uuid.size(), CL_UUID_SIZE_KHR);
    EXPECT_TRUE(uuids.insert(uuid).second);
  }
}

TEST_F(Extensions, TheSuggestedLocalSizeIsWhatALaunchGets) {
  cl_kernel kernel = BuildKernel(R"(
    kernel void k(global int* out) {
      if (get_global_id(0) + get_global_id(1) == 0) out[0] = get_local_size(0), out[1] = get_local_size(1);
    })");
  const Sizes global = {48, 10};
  Sizes local(2);
  const auto suggest = [&](const size_t* sizes, size_t* out) {
    return clGetKernelSuggestedLocalWorkSizeKHR(queue, kernel, 2, nullptr, sizes, out);
  };
  EXPECT_EQ(suggest(global.data(), local.data()), CL_INVALID_KERNEL_ARGS);
  cl_mem out = Upload({0, 0});
  SetArguments(kernel, out);
  EXPECT_EQ(suggest(nullptr, local.data()), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(suggest(global.data(), nullptr), CL_INVALID_VALUE);
  ASSERT_CL(suggest(global.data(), local.data()) | Launch(kernel, global));
  EXPECT_EQ(Download(out), Ints(local.begin(), local.end()));
}

TEST_F(Extensions, SpirvQueriesFollowTheDevicesFeatures) {
  constexpr cl_device_info kInstructionSets = 0x12B9, kExtensions = 0x12BA, kCapabilities = 0x12BB;
  EXPECT_THAT(QueryArray<const char*>(clGetDeviceInfo, device, kInstructionSets), Contains(StrEq("OpenCL.std")));
  EXPECT_THAT(QueryArray<const char*>(clGetDeviceInfo, device, kExtensions), Contains(StrEq("SPV_INTEL_subgroups")));
  const auto capabilities = QueryArray<spv::Capability>(clGetDeviceInfo, device, kCapabilities);
  EXPECT_EQ(std::ranges::count(capabilities, spv::Capability::Pipes), 0);
  EXPECT_EQ(std::ranges::count(capabilities, spv::Capability::Float16),
            Query<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_HALF_FP_CONFIG) != 0);
}

}  // namespace
}  // namespace heddle
