#include "ocl_api/core/image_format.h"
#include "ocl_api/entry/api.h"
#include "ocl_api/entry/transfer_commands.h"

namespace heddle::ocl {
namespace {

Region RegionOf(Image& image, const size_t* origin, const size_t* region) {
  return {image, image.layout().BoxOf(origin, region)};
}

// The other side of a transfer of `region`. Pitches of zero leave no gaps.
std::optional<Box> Counterpart(const Region& region, size_t offset, size_t row_pitch = 0, size_t slice_pitch = 0) {
  return region.box ? Box::Pitched({offset, 0, 0}, region.box->extent, row_pitch, slice_pitch) : std::nullopt;
}

template <cl_command_type kType, Direction kDirection>
cl_int EnqueueImageTransfer(cl_command_queue queue_handle, cl_mem image_handle, cl_bool is_blocking,
                            const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch,
                            HostPointer<kDirection> host, cl_uint wait_count, const cl_event* wait_list,
                            cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Image, image, image_handle);
  REQUIRE(slice_pitch == 0 || image.layout().HasSlices(), CL_INVALID_VALUE);
  const Region texels = RegionOf(image, origin, region);
  return EnqueueHostTransfer(queue, kType, kDirection, is_blocking, texels,
                             {host, Counterpart(texels, 0, row_pitch, slice_pitch)}, {wait_count, wait_list, event});
}

cl_int EnqueueCopyImage(cl_command_queue queue_handle, cl_mem source_handle, cl_mem destination_handle,
                        const size_t* source_origin, const size_t* destination_origin, const size_t* region,
                        cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Image, source, source_handle);
  RESOLVE(Image, destination, destination_handle);
  const auto [order, channel_type] = source.layout().format;
  const cl_image_format& other = destination.layout().format;
  REQUIRE(order == other.image_channel_order && channel_type == other.image_channel_data_type,
          CL_IMAGE_FORMAT_MISMATCH);
  Region from = RegionOf(source, source_origin, region);
  Region to = RegionOf(destination, destination_origin, region);
  // The layers of a 1D array are the rows of any other type.
  if (from.box && to.box && from.box->extent != to.box->extent) {
    Box& layers = source.type() == CL_MEM_OBJECT_IMAGE1D_ARRAY ? *from.box : *to.box;
    layers = {layers.offset,
              {layers.extent[0], layers.extent[2], 1},
              layers.slice_pitch,
              layers.slice_pitch * layers.extent[2]};
  }
  return EnqueueCopy(queue, CL_COMMAND_COPY_IMAGE, from, to, {wait_count, wait_list, event});
}

cl_int EnqueueCopyImageToBuffer(cl_command_queue queue_handle, cl_mem image_handle, cl_mem buffer_handle,
                                const size_t* origin, const size_t* region, size_t offset, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Image, image, image_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  REQUIRE(image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.parent() != &buffer, CL_INVALID_MEM_OBJECT);
  const Region texels = RegionOf(image, origin, region);
  return EnqueueCopy(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, texels, {buffer, Counterpart(texels, offset)},
                     {wait_count, wait_list, event});
}

cl_int EnqueueCopyBufferToImage(cl_command_queue queue_handle, cl_mem buffer_handle, cl_mem image_handle, size_t offset,
                                const size_t* origin, const size_t* region, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  RESOLVE(Image, image, image_handle);
  REQUIRE(image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.parent() != &buffer, CL_INVALID_MEM_OBJECT);
  const Region texels = RegionOf(image, origin, region);
  return EnqueueCopy(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, {buffer, Counterpart(texels, offset)}, texels,
                     {wait_count, wait_list, event});
}

cl_int EnqueueFillImage(cl_command_queue queue_handle, cl_mem image_handle, const void* colour, const size_t* origin,
                        const size_t* region, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Image, image, image_handle);
  REQUIRE(colour != nullptr, CL_INVALID_VALUE);
  return EnqueueFill(queue, CL_COMMAND_FILL_IMAGE, RegionOf(image, origin, region),
                     EncodeTexel(image.layout().texel, colour), {wait_count, wait_list, event});
}

Created<void*> EnqueueMapImage(cl_command_queue queue_handle, cl_mem image_handle, cl_bool is_blocking,
                               cl_map_flags flags, const size_t* origin, const size_t* region, size_t* row_pitch,
                               size_t* slice_pitch, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Image, image, image_handle);
  const ImageLayout& layout = image.layout();
  REQUIRE(row_pitch != nullptr && (slice_pitch != nullptr || !layout.HasSlices()), CL_INVALID_VALUE);
  *row_pitch = layout.row_pitch;
  if (slice_pitch != nullptr) *slice_pitch = layout.HasSlices() ? layout.slice_pitch : 0;
  return EnqueueMap(queue, CL_COMMAND_MAP_IMAGE, is_blocking, flags, RegionOf(image, origin, region),
                    {wait_count, wait_list, event});
}

}  // namespace

void AddImageTransferEntries(cl_icd_dispatch& table) {
  table.clEnqueueReadImage = kExport<EnqueueImageTransfer<CL_COMMAND_READ_IMAGE, Direction::kToHost>>;
  table.clEnqueueWriteImage = kExport<EnqueueImageTransfer<CL_COMMAND_WRITE_IMAGE, Direction::kToDevice>>;
  table.clEnqueueCopyImage = kExport<EnqueueCopyImage>;
  table.clEnqueueCopyImageToBuffer = kExport<EnqueueCopyImageToBuffer>;
  table.clEnqueueCopyBufferToImage = kExport<EnqueueCopyBufferToImage>;
  table.clEnqueueFillImage = kExport<EnqueueFillImage>;
  table.clEnqueueMapImage = kExport<EnqueueMapImage>;
}

}  // namespace heddle::ocl
