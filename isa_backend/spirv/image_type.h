// The types of images and samplers, as clang has them.
#pragma once

#include <optional>
#include <string>

#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {

// From an OpTypeImage.
llvm::Type* TypeOfImage(Translation& t, const Instruction& instruction);
llvm::Type* SamplerType(llvm::LLVMContext& context);

struct ImageShape {
  unsigned dimensions = 0;
  bool is_array = false;
  bool is_depth = false;
  std::string mangled_name;  // As in "ocl_image2d_ro".
};

// Empty if the type is not an image's.
std::optional<ImageShape> ShapeOf(const llvm::Type* type);

}  // namespace heddle::spirv
