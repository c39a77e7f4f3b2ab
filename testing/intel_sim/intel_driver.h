#pragma once

#include <vector>

#include "testing/device/fixture.h"

namespace heddle {

class IntelDriver : public DeviceTest {
 protected:
  IntelDriver() { platform_name = "Intel(R) OpenCL HD Graphics"; }

  template <typename T>
  cl_mem BufferOf(std::vector<T> values) {
    return Create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data());
  }

  template <typename T>
  std::vector<T> Contents(cl_mem buffer) {
    std::vector<T> values(Query<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(T));
    EXPECT_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data(), 0, {}, {}));
    return values;
  }
};

}  // namespace heddle
