#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <optional>

#include "isa_backend/abi/image.h"
#include "ocl_api/core/box.h"

namespace heddle::ocl {

// An image is rows of texels in plain memory. An array's layers are its slices, even if it has one dimension.
struct ImageLayout {
  cl_mem_object_type type = 0;
  cl_image_format format = {};
  TexelFormat texel;
  Extent size = {1, 1, 1};
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;

  bool IsArray() const { return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY; }
  bool HasSlices() const { return IsArray() || type == CL_MEM_OBJECT_IMAGE3D; }
  bool HasRows() const {
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
  }

  // From the origin and region of a clEnqueue function. Empty if they are not inside the image.
  std::optional<Box> BoxOf(const size_t* origin, const size_t* region) const;

  ImageDescriptor Describe(uint64_t address) const;
};

}  // namespace heddle::ocl
