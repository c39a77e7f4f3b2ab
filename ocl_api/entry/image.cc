#include <algorithm>
#include <utility>

#include "ocl_api/core/image_format.h"
#include "ocl_api/core/mem_object.h"
#include "ocl_api/entry/api.h"
#include "ocl_api/entry/info_reply.h"
#include "ocl_api/entry/memory_flags.h"
#include "ocl_api/entry/property_list.h"

namespace heddle::ocl {
namespace {

bool IsImageType(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

cl_int SetTypeAndFormat(const cl_image_desc* shape, const cl_image_format* format, ImageLayout& layout) {
  REQUIRE(format != nullptr && IsValidFormat(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  REQUIRE(shape != nullptr && IsImageType(shape->image_type), CL_INVALID_IMAGE_DESCRIPTOR);
  const std::optional<TexelFormat> texel = FindTexelFormat(*format, shape->image_type);
  REQUIRE(texel.has_value(), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  layout.type = shape->image_type;
  layout.format = *format;
  layout.texel = *texel;
  return CL_SUCCESS;
}

bool Fits(const ImageLayout& layout, const hal::ImageLimits& limits) {
  const uint64_t side = layout.type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? limits.buffer_texels
                        : layout.type == CL_MEM_OBJECT_IMAGE3D      ? limits.side_3d
                                                                    : limits.side;
  return std::ranges::equal(layout.size, Extent{side, side, layout.IsArray() ? limits.layers : side},
                            std::less_equal());
}

// Also gives the number of bytes from the first texel to the last.
cl_int SetShape(const Context& context, const cl_image_desc& shape, bool has_memory, ImageLayout& layout,
                uint64_t& bytes) {
  REQUIRE(shape.num_mip_levels == 0 && shape.num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR);
  layout.size = {shape.image_width, layout.HasRows() ? shape.image_height : 1,
                 layout.IsArray()     ? shape.image_array_size
                 : layout.HasSlices() ? shape.image_depth
                                      : 1};
  const auto fits = [&](const Device* device) { return Fits(layout, device->info().image_limits); };
  REQUIRE(std::ranges::min(layout.size) > 0 && std::ranges::any_of(context.devices(), fits), CL_INVALID_IMAGE_SIZE);

  const size_t slice_pitch = layout.HasSlices() ? shape.image_slice_pitch : 0;
  REQUIRE(has_memory || (shape.image_row_pitch == 0 && slice_pitch == 0), CL_INVALID_IMAGE_DESCRIPTOR);
  const Extent origin = {0, 0, 0};
  const Extent extent = {layout.size[0] * layout.texel.texel_bytes, layout.size[1], layout.size[2]};
  const std::optional<Box> whole = Box::FromRectangle(origin.data(), extent.data(), shape.image_row_pitch, slice_pitch);
  REQUIRE(whole && whole->row_pitch % layout.texel.texel_bytes == 0, CL_INVALID_IMAGE_DESCRIPTOR);
  layout.row_pitch = whole->row_pitch;
  layout.slice_pitch = whole->slice_pitch;
  bytes = whole->Span().size;
  return CL_SUCCESS;
}

// An image may show a buffer's bytes, or another 2D image's in another channel order.
cl_int CheckParent(const Context& context, MemObject* parent, const ImageLayout& layout, uint64_t bytes) {
  REQUIRE(parent != nullptr && &parent->context() == &context, CL_INVALID_IMAGE_DESCRIPTOR);
  if (const Image* other = Image::From(parent)) {
    const ImageLayout& theirs = other->layout();
    REQUIRE(layout.type == CL_MEM_OBJECT_IMAGE2D && theirs.type == layout.type && theirs.size == layout.size &&
                theirs.row_pitch == layout.row_pitch,
            CL_INVALID_IMAGE_DESCRIPTOR);
    REQUIRE(theirs.texel.texel_bytes == layout.texel.texel_bytes &&
                theirs.format.image_channel_data_type == layout.format.image_channel_data_type,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  }
  REQUIRE(layout.type == CL_MEM_OBJECT_IMAGE1D_BUFFER || layout.type == CL_MEM_OBJECT_IMAGE2D,
          CL_INVALID_IMAGE_DESCRIPTOR);
  return parent->Contains({0, bytes}) ? CL_SUCCESS : CL_INVALID_IMAGE_SIZE;
}

Created<cl_mem> CreateImageWithProperties(cl_context handle, const cl_mem_properties* property_list, cl_mem_flags flags,
                                          const cl_image_format* format, const cl_image_desc* shape, void* host_ptr) {
  RESOLVE(Context, context, handle);
  const PropertyList properties(property_list);
  REQUIRE(properties.HasOnly({}), CL_INVALID_PROPERTY);
  REQUIRE(AreValidFlags(flags), CL_INVALID_VALUE);
  ImageLayout layout;
  PROPAGATE(SetTypeAndFormat(shape, format, layout));
  REQUIRE(SuitsFlags(host_ptr, flags), CL_INVALID_HOST_PTR);
  uint64_t bytes = 0;
  PROPAGATE(SetShape(context, *shape, host_ptr != nullptr || shape->buffer != nullptr, layout, bytes));

  absl::StatusOr<MemObject::Backing> backing;
  if (shape->buffer != nullptr || layout.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    MemObject* parent = MemObject::From(shape->buffer);
    PROPAGATE(CheckParent(context, parent, layout, bytes));
    PROPAGATE(InheritFlags(*parent, flags));
    backing = parent->PartOfBacking({0, bytes});
  } else {
    REQUIRE(CanAllocate(context, bytes) && context.allocations().Admits(host_ptr, bytes), CL_INVALID_IMAGE_SIZE);
    backing = MemObject::NewBacking(context, flags, bytes, host_ptr);
  }
  if (!backing.ok()) return context.Report(backing.status(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  return std::make_shared<Image>(*std::move(backing), flags, properties.items(), layout)->Retain();
}

Created<cl_mem> CreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                            const cl_image_desc* shape, void* host_ptr) {
  return CreateImageWithProperties(context, nullptr, flags, format, shape, host_ptr);
}

// These functions have no descriptor to blame.
Created<cl_mem> CreateImageFromSizes(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                     const cl_image_desc& shape, void* host_ptr) {
  const Created<cl_mem> image = CreateImage(context, flags, format, &shape, host_ptr);
  return image.error == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : image;
}

Created<cl_mem> CreateImage2d(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                              size_t height, size_t row_pitch, void* host_ptr) {
  return CreateImageFromSizes(context, flags, format, {CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, row_pitch},
                              host_ptr);
}

Created<cl_mem> CreateImage3d(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                              size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void* host_ptr) {
  return CreateImageFromSizes(context, flags, format,
                              {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, row_pitch, slice_pitch}, host_ptr);
}

cl_int GetSupportedImageFormats(cl_context handle, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                cl_image_format* formats, cl_uint* count) {
  RESOLVE(Context, context, handle);
  REQUIRE(AreValidFlags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE}) && IsImageType(type), CL_INVALID_VALUE);
  REQUIRE(formats == nullptr || capacity > 0, CL_INVALID_VALUE);
  const std::vector<cl_image_format> supported = SupportedFormats(type);
  if (formats != nullptr) std::copy_n(supported.begin(), std::min<size_t>(capacity, supported.size()), formats);
  if (count != nullptr) *count = supported.size();
  return CL_SUCCESS;
}

cl_int GetImageInfo(cl_mem handle, cl_image_info name, size_t size, void* value, size_t* size_ret) {
  RESOLVE(Image, image, handle);
  const ImageLayout& layout = image.layout();
  const InfoReply reply(size, value, size_ret);
  switch (name) {
    case CL_IMAGE_FORMAT:
      return reply.Value<cl_image_format>(layout.format);
    case CL_IMAGE_ELEMENT_SIZE:
      return reply.Value<size_t>(layout.texel.texel_bytes);
    case CL_IMAGE_ROW_PITCH:
      return reply.Value<size_t>(layout.row_pitch);
    case CL_IMAGE_SLICE_PITCH:
      return reply.Value<size_t>(layout.HasSlices() ? layout.slice_pitch : 0);
    case CL_IMAGE_WIDTH:
      return reply.Value<size_t>(layout.size[0]);
    case CL_IMAGE_HEIGHT:
      return reply.Value<size_t>(layout.HasRows() ? layout.size[1] : 0);
    case CL_IMAGE_DEPTH:
      return reply.Value<size_t>(layout.type == CL_MEM_OBJECT_IMAGE3D ? layout.size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
      return reply.Value<size_t>(layout.IsArray() ? layout.size[2] : 0);
    case CL_IMAGE_BUFFER:
      return reply.Value<cl_mem>(Buffer::From(image.parent()));
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
      return reply.Value<cl_uint>(0);
    default:
      return CL_INVALID_VALUE;
  }
}

}  // namespace

void AddImageEntries(cl_icd_dispatch& table) {
  table.clCreateImage = kExport<CreateImage>;
  table.clCreateImageWithProperties = kExport<CreateImageWithProperties>;
  table.clCreateImage2D = kExport<CreateImage2d>;
  table.clCreateImage3D = kExport<CreateImage3d>;
  table.clGetSupportedImageFormats = kExport<GetSupportedImageFormats>;
  table.clGetImageInfo = kExport<GetImageInfo>;
}

}  // namespace heddle::ocl
