#include "ocl_api/entry/api.h"
#include "ocl_api/entry/transfer_commands.h"

namespace heddle::ocl {
namespace {

template <cl_command_type kType, Direction kDirection>
cl_int EnqueueLinearTransfer(cl_command_queue queue_handle, cl_mem buffer_handle, cl_bool is_blocking, size_t offset,
                             size_t size, HostPointer<kDirection> host, cl_uint wait_count, const cl_event* wait_list,
                             cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  return EnqueueHostTransfer(queue, kType, kDirection, is_blocking, {buffer, Box::Linear(offset, size)},
                             {host, Box::Linear(0, size)}, {wait_count, wait_list, event});
}

template <cl_command_type kType, Direction kDirection>
cl_int EnqueueRectTransfer(cl_command_queue queue_handle, cl_mem buffer_handle, cl_bool is_blocking,
                           const size_t* buffer_origin, const size_t* host_origin, const size_t* region,
                           size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                           size_t host_slice_pitch, HostPointer<kDirection> host, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  return EnqueueHostTransfer(queue, kType, kDirection, is_blocking,
                             {buffer, Box::FromRectangle(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch)},
                             {host, Box::FromRectangle(host_origin, region, host_row_pitch, host_slice_pitch)},
                             {wait_count, wait_list, event});
}

cl_int EnqueueCopyBuffer(cl_command_queue queue_handle, cl_mem source_handle, cl_mem destination_handle,
                         size_t source_offset, size_t destination_offset, size_t size, cl_uint wait_count,
                         const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, source, source_handle);
  RESOLVE(Buffer, destination, destination_handle);
  return EnqueueCopy(queue, CL_COMMAND_COPY_BUFFER, {source, Box::Linear(source_offset, size)},
                     {destination, Box::Linear(destination_offset, size)}, {wait_count, wait_list, event});
}

cl_int EnqueueCopyBufferRect(cl_command_queue queue_handle, cl_mem source_handle, cl_mem destination_handle,
                             const size_t* source_origin, const size_t* destination_origin, const size_t* region,
                             size_t source_row_pitch, size_t source_slice_pitch, size_t destination_row_pitch,
                             size_t destination_slice_pitch, cl_uint wait_count, const cl_event* wait_list,
                             cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, source, source_handle);
  RESOLVE(Buffer, destination, destination_handle);
  const std::optional<Box> from = Box::FromRectangle(source_origin, region, source_row_pitch, source_slice_pitch);
  const std::optional<Box> to =
      Box::FromRectangle(destination_origin, region, destination_row_pitch, destination_slice_pitch);
  if (&source == &destination && from && to) {
    REQUIRE(from->row_pitch == to->row_pitch && from->slice_pitch == to->slice_pitch, CL_INVALID_VALUE);
  }
  return EnqueueCopy(queue, CL_COMMAND_COPY_BUFFER_RECT, {source, from}, {destination, to},
                     {wait_count, wait_list, event});
}

cl_int EnqueueFillBuffer(cl_command_queue queue_handle, cl_mem buffer_handle, const void* pattern, size_t pattern_size,
                         size_t offset, size_t size, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  REQUIRE(IsValidFill(pattern, pattern_size, offset, size), CL_INVALID_VALUE);
  return EnqueueFill(queue, CL_COMMAND_FILL_BUFFER, {buffer, Box::Linear(offset, size)},
                     {static_cast<const std::byte*>(pattern), pattern_size}, {wait_count, wait_list, event});
}

Created<void*> EnqueueMapBuffer(cl_command_queue queue_handle, cl_mem buffer_handle, cl_bool is_blocking,
                                cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  return EnqueueMap(queue, CL_COMMAND_MAP_BUFFER, is_blocking, flags, {buffer, Box::Linear(offset, size)},
                    {wait_count, wait_list, event});
}

cl_int EnqueueUnmapMemObject(cl_command_queue queue_handle, cl_mem object_handle, void* pointer, cl_uint wait_count,
                             const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(MemObject, object, object_handle);
  return EnqueueUnmap(queue, object, pointer, {wait_count, wait_list, event});
}

cl_int EnqueueMigrateMemObjects(cl_command_queue queue_handle, cl_uint count, const cl_mem* list,
                                cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* wait_list,
                                cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  REQUIRE(count > 0 && list != nullptr && AreValidMigrationFlags(flags), CL_INVALID_VALUE);
  return EnqueueMigration(queue, {list, count}, flags, {wait_count, wait_list, event});
}

}  // namespace

void AddBufferTransferEntries(cl_icd_dispatch& table) {
  table.clEnqueueReadBuffer = kExport<EnqueueLinearTransfer<CL_COMMAND_READ_BUFFER, Direction::kToHost>>;
  table.clEnqueueWriteBuffer = kExport<EnqueueLinearTransfer<CL_COMMAND_WRITE_BUFFER, Direction::kToDevice>>;
  table.clEnqueueReadBufferRect = kExport<EnqueueRectTransfer<CL_COMMAND_READ_BUFFER_RECT, Direction::kToHost>>;
  table.clEnqueueWriteBufferRect = kExport<EnqueueRectTransfer<CL_COMMAND_WRITE_BUFFER_RECT, Direction::kToDevice>>;
  table.clEnqueueCopyBuffer = kExport<EnqueueCopyBuffer>;
  table.clEnqueueCopyBufferRect = kExport<EnqueueCopyBufferRect>;
  table.clEnqueueFillBuffer = kExport<EnqueueFillBuffer>;
  table.clEnqueueMapBuffer = kExport<EnqueueMapBuffer>;
  table.clEnqueueUnmapMemObject = kExport<EnqueueUnmapMemObject>;
  table.clEnqueueMigrateMemObjects = kExport<EnqueueMigrateMemObjects>;
}

}  // namespace heddle::ocl
