#include "testing/intel_sim/intel_driver.h"

namespace heddle {
namespace {

// The driver never gets over a hang, so this has a process to itself.
TEST_F(IntelDriver, AWildStoreFailsAndAllCanStillBeReleased) {
  const cl_kernel kernel = BuildKernel(R"(kernel void k(global int* x, write_only image2d_t image) {
      write_imagei(image, (int2)0, 1); *(global int*)((ulong)x ^ 1UL << 45) = 1; })");
  const cl_image_format format = {CL_R, CL_SIGNED_INT32};
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 8, 8};
  SetArguments(kernel, Upload({0}), Create(clCreateImage, context, 0, &format, &shape, nullptr));
  Launch(kernel, {1});
  EXPECT_EQ(clFinish(std::exchange(queue, nullptr)), CL_OUT_OF_RESOURCES);
}

}  // namespace
}  // namespace heddle
