#include "ocl_api/entry/dispatch.h"

#include <array>
#include <bit>

#include "gtest/gtest.h"

namespace heddle::ocl {
namespace {

TEST(Dispatch, FillsEverySlotWithoutLookingForDevices) {
  const cl_icd_dispatch& table = StartRuntime([] {
    ADD_FAILURE() << "start-up is not lazy";
    return std::vector<std::unique_ptr<hal::Device>>();
  });
  const auto slots = std::bit_cast<std::array<void*, sizeof table / sizeof(void*)>>(table);
  for (size_t slot = 0; slot < slots.size(); ++slot) EXPECT_NE(slots[slot], nullptr) << slot;

  cl_platform_id platform = nullptr;
  ASSERT_EQ(table.clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
  EXPECT_EQ(*reinterpret_cast<const cl_icd_dispatch**>(platform), &table);
}

}  // namespace
}  // namespace heddle::ocl
