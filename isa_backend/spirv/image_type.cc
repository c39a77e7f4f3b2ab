#include "isa_backend/spirv/image_type.h"

#include "isa_backend/ir/opaque.h"

namespace heddle::spirv {

llvm::Type* TypeOfImage(Translation& t, const Instruction& in) {
  using enum spv::Dim;
  const auto dim = static_cast<spv::Dim>(in[1]);
  const uint32_t depth = in[2] == 1, arrayed = in[3], multisampled = in[4], access = in[7];
  const bool is_known =
      llvm::is_contained({Dim1D, Dim2D}, dim) ? arrayed <= 1 : llvm::is_contained({Dim3D, Buffer}, dim) && arrayed == 0;
  if (!is_known || (depth != 0 && dim != Dim2D) || multisampled != 0 ||
      access > static_cast<uint32_t>(spv::AccessQualifier::ReadWrite))
    return t.Fail("this kind of image is not supported")->getType();
  return llvm::TargetExtType::get(t.context(), ir::kImageType, t.builder().getVoidTy(),
                                  {in[1], depth, arrayed, 0, 0, 0, access});
}

llvm::Type* SamplerType(llvm::LLVMContext& context) { return llvm::TargetExtType::get(context, ir::kSamplerType); }

std::optional<ImageShape> ShapeOf(const llvm::Type* type) {
  const auto* image = llvm::dyn_cast<llvm::TargetExtType>(type);
  if (!image || image->getName() != ir::kImageType) return std::nullopt;
  const bool is_buffer = image->getIntParameter(ir::kDim) == static_cast<unsigned>(spv::Dim::Buffer);
  ImageShape shape = {.dimensions = is_buffer ? 1 : image->getIntParameter(ir::kDim) + 1,
                      .is_array = image->getIntParameter(ir::kArrayed) != 0,
                      .is_depth = image->getIntParameter(ir::kDepth) != 0};
  constexpr const char* kAccesses[] = {"_ro", "_wo", "_rw"};
  shape.mangled_name = "ocl_image" + std::to_string(shape.dimensions) + "d" + (is_buffer ? "_buffer" : "") +
                       (shape.is_array ? "_array" : "") + (shape.is_depth ? "_depth" : "") +
                       kAccesses[image->getIntParameter(ir::kAccess)];
  return shape;
}

}  // namespace heddle::spirv
