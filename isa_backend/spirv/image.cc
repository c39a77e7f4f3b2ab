// Images and samplers.
#include "isa_backend/spirv/builtin_call.h"
#include "isa_backend/spirv/image_numbers.h"
#include "isa_backend/spirv/image_type.h"
#include "isa_backend/spirv/table.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;
using llvm::Value;

// OpenCL C has four coordinates where SPIR-V may have three.
Value* Coordinates(Translation& t, uint32_t id) {
  Value* at = t.Value(id);
  return WidthSuffix(at->getType()) == "3" ? t.builder().CreateShuffleVector(at, {0, 1, 2, 2}) : at;
}

char Letter(const llvm::Type* colour) {
  return colour->isIntOrIntVectorTy() ? 'i' : colour->getScalarType()->isHalfTy() ? 'h' : 'f';
}

// A depth is one float in OpenCL C, but some producers make it the first of four.
bool IsDepthAsVector(const Value* image, const llvm::Type* colour) {
  const std::optional<ImageShape> shape = ShapeOf(image->getType());
  return shape && shape->is_depth && colour->isVectorTy();
}

// The image's format decides how integers are extended, whichever function reads them.
Value* ReadColour(Translation& t, const Instruction& in, llvm::ArrayRef<Argument> arguments) {
  llvm::Type* type = t.Type(in.type);
  const std::string name = std::string("read_image") + Letter(type);
  if (!IsDepthAsVector(arguments[0].value, type)) return CallBuiltin(t, name, type, arguments);
  Value* depth = CallBuiltin(t, name, type->getScalarType(), arguments);
  return t.builder().CreateInsertElement(llvm::Constant::getNullValue(type), depth, uint64_t{0});
}

Value* WriteColour(Translation& t, const Instruction& in) {
  Value* colour = t.Value(in[2]);
  if (IsDepthAsVector(t.Value(in[0]), colour->getType()))
    colour = t.builder().CreateExtractElement(colour, uint64_t{0});
  const char letter = Letter(colour->getType());
  return CallBuiltin(t, letter == 'i' ? "__write_image_integers" : std::string("write_image") + letter,
                     t.builder().getVoidTy(), {{t.Value(in[0])}, {Coordinates(t, in[1])}, {colour}});
}

// A sampled image is a pair, which the optimiser takes apart again.
Value* PartOfPair(Translation& t, uint32_t sampled_image, unsigned index) {
  Value* pair = t.Value(sampled_image);
  if (!pair->getType()->isStructTy() || pair->getType()->getStructNumElements() != 2)
    return t.Fail("the operand is not a sampled image");
  return t.builder().CreateExtractValue(pair, index);
}

Value* MakePair(Builder& b, Value* image, Value* sampler) {
  Value* pair = llvm::PoisonValue::get(llvm::StructType::get(image->getType(), sampler->getType()));
  return b.CreateInsertValue(b.CreateInsertValue(pair, image, 0), sampler, 1);
}

// The extent in each dimension, and then the number of layers.
Value* QuerySize(Translation& t, Value* image, llvm::Type* type) {
  Builder& b = t.builder();
  const std::optional<ImageShape> shape = ShapeOf(image->getType());
  if (!shape || !type->isIntOrIntVectorTy()) return t.Fail("the size of an image cannot be taken so");
  constexpr const char* kQueries[] = {"get_image_width", "get_image_height", "get_image_depth"};
  llvm::SmallVector<Value*, 4> sizes;
  for (unsigned d = 0; d < shape->dimensions; ++d)
    sizes.push_back(CallBuiltin(t, kQueries[d], b.getInt32Ty(), {{image}}));
  if (shape->is_array) sizes.push_back(CallBuiltin(t, "get_image_array_size", b.getInt64Ty(), {{image}}));
  if (!type->isVectorTy()) return b.CreateZExtOrTrunc(sizes.front(), type);
  Value* vector = llvm::Constant::getNullValue(type);
  for (const auto [index, size] : llvm::enumerate(sizes)) {
    vector = b.CreateInsertElement(vector, b.CreateZExtOrTrunc(size, type->getScalarType()), index);
  }
  return vector;
}

Value* QueryEnumerator(Translation& t, const char* query, Value* image, uint32_t first) {
  Builder& b = t.builder();
  return b.CreateSub(CallBuiltin(t, query, b.getInt32Ty(), {{image}}), b.getInt32(first));
}

}  // namespace

// Images have one level of detail.
Value* TranslateImage(Translation& t, const Instruction& in) {
  switch (in.op) {
    case OpSampledImage:
      return MakePair(t.builder(), t.Value(in[0]), t.Value(in[1]));
    case OpImage:
      return PartOfPair(t, in[0], 0);
    case OpImageSampleExplicitLod:
      return ReadColour(t, in, {{PartOfPair(t, in[0], 0)}, {PartOfPair(t, in[0], 1)}, {Coordinates(t, in[1])}});
    case OpImageRead:
    case OpImageFetch:
      return ReadColour(t, in, {{t.Value(in[0])}, {Coordinates(t, in[1])}});
    case OpImageWrite:
      return WriteColour(t, in);
    case OpImageQuerySize:
    case OpImageQuerySizeLod:
      return QuerySize(t, t.Value(in[0]), t.Type(in.type));
    case OpImageQueryLevels:
      return t.builder().getInt32(1);
    case OpImageQueryOrder:
      return QueryEnumerator(t, "get_image_channel_order", t.Value(in[0]), kFirstChannelOrder);
    case OpImageQueryFormat:
      return QueryEnumerator(t, "get_image_channel_data_type", t.Value(in[0]), kFirstChannelType);
    default:
      return nullptr;
  }
}

}  // namespace heddle::spirv
