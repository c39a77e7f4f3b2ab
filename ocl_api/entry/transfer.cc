#include <bit>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include "ocl_api/core/buffer.h"
#include "ocl_api/entry/api.h"
#include "ocl_api/entry/box.h"
#include "ocl_api/entry/enqueue.h"

namespace heddle::ocl {
namespace {

enum class Direction { kToHost, kToDevice };

bool HostMay(const Buffer& buffer, Direction direction) {
  const cl_mem_flags forbidding = direction == Direction::kToHost ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY;
  return (buffer.flags() & (forbidding | CL_MEM_HOST_NO_ACCESS)) == 0;
}

// Checks that the box lies in the buffer, notes the command's use of it, and finds it on the queue's device.
cl_int Locate(Command& command, Buffer& buffer, const std::optional<Box>& box, Access access, hal::Location& location) {
  const Context& context = command.queue().context();
  REQUIRE(&buffer.context() == &context, CL_INVALID_CONTEXT);
  REQUIRE(box && buffer.Contains(box->Span()), CL_INVALID_VALUE);
  if (access == Access::kOverwrite && !box->IsDense()) access = Access::kUpdate;
  const absl::StatusOr<uint64_t> address = command.Use(buffer, box->Span(), access);
  if (!address.ok()) return context.Report(address.status(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  location = {*address + box->offset, false, box->row_pitch, box->slice_pitch};
  return CL_SUCCESS;
}

hal::Copy HostCopy(Direction direction, const hal::Location& device, const void* host, const Box& host_box) {
  const hal::Location location = {reinterpret_cast<uintptr_t>(host) + host_box.offset, true, host_box.row_pitch,
                                  host_box.slice_pitch};
  if (direction == Direction::kToHost) return {device, location, host_box.extent};
  return {location, device, host_box.extent};
}

cl_int EnqueueHostTransfer(cl_command_queue queue_handle, cl_mem buffer_handle, cl_command_type type,
                           Direction direction, cl_bool is_blocking, const std::optional<Box>& buffer_box,
                           const std::optional<Box>& host_box, const void* host, const EventParameters& events) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  auto command = std::make_unique<Command>(queue);
  hal::Location device;
  PROPAGATE(Locate(*command, buffer, buffer_box, direction == Direction::kToHost ? Access::kRead : Access::kOverwrite,
                   device));
  REQUIRE(host_box && host != nullptr, CL_INVALID_VALUE);
  REQUIRE(HostMay(buffer, direction), CL_INVALID_OPERATION);
  if (host_box->extent[0] > 0) command->work = HostCopy(direction, device, host, *host_box);
  return Enqueue(std::move(command), type, events, is_blocking != CL_FALSE);
}

template <Direction kDirection>
using HostPointer = std::conditional_t<kDirection == Direction::kToHost, void*, const void*>;

template <cl_command_type kType, Direction kDirection>
cl_int EnqueueLinearTransfer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, size_t offset, size_t size,
                             HostPointer<kDirection> host, cl_uint wait_count, const cl_event* wait_list,
                             cl_event* event) {
  return EnqueueHostTransfer(queue, buffer, kType, kDirection, is_blocking, Box::Linear(offset, size),
                             Box::Linear(0, size), host, {wait_count, wait_list, event});
}

template <cl_command_type kType, Direction kDirection>
cl_int EnqueueRectTransfer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, const size_t* buffer_origin,
                           const size_t* host_origin, const size_t* region, size_t buffer_row_pitch,
                           size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                           HostPointer<kDirection> host, cl_uint wait_count, const cl_event* wait_list,
                           cl_event* event) {
  return EnqueueHostTransfer(queue, buffer, kType, kDirection, is_blocking,
                             Box::FromRectangle(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch),
                             Box::FromRectangle(host_origin, region, host_row_pitch, host_slice_pitch), host,
                             {wait_count, wait_list, event});
}

cl_int EnqueueCopy(cl_command_queue queue_handle, cl_command_type type, cl_mem source_handle, std::optional<Box> from,
                   cl_mem destination_handle, std::optional<Box> to, const EventParameters& events) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, source, source_handle);
  RESOLVE(Buffer, destination, destination_handle);
  auto command = std::make_unique<Command>(queue);
  hal::Copy copy;
  PROPAGATE(Locate(*command, source, from, Access::kRead, copy.source));
  PROPAGATE(Locate(*command, destination, to, Access::kOverwrite, copy.destination));
  REQUIRE(&source != &destination || (from->row_pitch == to->row_pitch && from->slice_pitch == to->slice_pitch),
          CL_INVALID_VALUE);
  from->offset += source.offset();
  to->offset += destination.offset();
  REQUIRE(&source.storage() != &destination.storage() || !from->Overlaps(*to), CL_MEM_COPY_OVERLAP);
  copy.extent = from->extent;
  if (copy.extent[0] > 0) command->work = copy;
  return Enqueue(std::move(command), type, events);
}

cl_int EnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem destination, size_t source_offset,
                         size_t destination_offset, size_t size, cl_uint wait_count, const cl_event* wait_list,
                         cl_event* event) {
  return EnqueueCopy(queue, CL_COMMAND_COPY_BUFFER, source, Box::Linear(source_offset, size), destination,
                     Box::Linear(destination_offset, size), {wait_count, wait_list, event});
}

cl_int EnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem destination, const size_t* source_origin,
                             const size_t* destination_origin, const size_t* region, size_t source_row_pitch,
                             size_t source_slice_pitch, size_t destination_row_pitch, size_t destination_slice_pitch,
                             cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return EnqueueCopy(queue, CL_COMMAND_COPY_BUFFER_RECT, source,
                     Box::FromRectangle(source_origin, region, source_row_pitch, source_slice_pitch), destination,
                     Box::FromRectangle(destination_origin, region, destination_row_pitch, destination_slice_pitch),
                     {wait_count, wait_list, event});
}

cl_int EnqueueFillBuffer(cl_command_queue queue_handle, cl_mem buffer_handle, const void* pattern, size_t pattern_size,
                         size_t offset, size_t size, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  auto command = std::make_unique<Command>(queue);
  hal::Location location;
  PROPAGATE(Locate(*command, buffer, Box::Linear(offset, size), Access::kOverwrite, location));
  REQUIRE(pattern != nullptr && std::has_single_bit(pattern_size) && pattern_size <= kMaxTypeAlignment,
          CL_INVALID_VALUE);
  REQUIRE(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE);
  hal::Fill fill = {location.address, size, static_cast<uint32_t>(pattern_size)};
  std::memcpy(fill.pattern.data(), pattern, pattern_size);
  if (size > 0) command->work = fill;
  return Enqueue(std::move(command), CL_COMMAND_FILL_BUFFER, {wait_count, wait_list, event});
}

// Mapping and unmapping copy between the replica and the mapped memory, unless those are the same bytes.
void SynchroniseMapping(Command& command, Direction direction, const hal::Memory& replica,
                        const hal::Location& location, const Buffer::Mapping& mapping) {
  const bool is_in_place =
      replica.host_view() != nullptr && replica.host_view() + (location.address - replica.address()) == mapping.pointer;
  if (!is_in_place) command.work = HostCopy(direction, location, mapping.pointer, Box::Linear(0, mapping.range.size));
}

Created<void*> EnqueueMapBuffer(cl_command_queue queue_handle, cl_mem buffer_handle, cl_bool is_blocking,
                                cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  auto command = std::make_unique<Command>(queue);
  hal::Location location;
  PROPAGATE(
      Locate(*command, buffer, Box::Linear(offset, size), discards ? Access::kOverwrite : Access::kRead, location));
  REQUIRE(size > 0 && (discards || (flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) == 0), CL_INVALID_VALUE);
  REQUIRE((flags & CL_MAP_READ) == 0 || HostMay(buffer, Direction::kToHost), CL_INVALID_OPERATION);
  REQUIRE((flags & ~cl_map_flags{CL_MAP_READ}) == 0 || HostMay(buffer, Direction::kToDevice), CL_INVALID_OPERATION);

  const hal::Memory& replica = **buffer.storage().On(queue.device());
  const absl::StatusOr<std::byte*> base = buffer.storage().MapBase(replica);
  if (!base.ok()) return queue.context().Report(base.status(), CL_MAP_FAILURE);
  const Buffer::Mapping mapping = {*base + buffer.offset() + offset, {offset, size}, flags != CL_MAP_READ};
  if (!discards) SynchroniseMapping(*command, Direction::kToHost, replica, location, mapping);
  PROPAGATE(
      Enqueue(std::move(command), CL_COMMAND_MAP_BUFFER, {wait_count, wait_list, event}, is_blocking != CL_FALSE));
  buffer.AddMapping(mapping);
  return static_cast<void*>(mapping.pointer);
}

cl_int EnqueueUnmapMemObject(cl_command_queue queue_handle, cl_mem buffer_handle, void* pointer, cl_uint wait_count,
                             const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Buffer, buffer, buffer_handle);
  const EventParameters events = {wait_count, wait_list, event};
  REQUIRE(&buffer.context() == &queue.context(), CL_INVALID_CONTEXT);
  PROPAGATE(CheckWaitList(queue, events));  // Before the mapping is given up.
  const std::optional<Buffer::Mapping> mapping = buffer.TakeMapping(pointer);
  REQUIRE(mapping.has_value(), CL_INVALID_VALUE);

  auto command = std::make_unique<Command>(queue);
  if (mapping->is_writable) {
    hal::Location location;
    const Box box = Box::Linear(mapping->range.offset, mapping->range.size);
    PROPAGATE(Locate(*command, buffer, box, Access::kOverwrite, location));
    SynchroniseMapping(*command, Direction::kToDevice, **buffer.storage().On(queue.device()), location, *mapping);
  }
  return Enqueue(std::move(command), CL_COMMAND_UNMAP_MEM_OBJECT, events);
}

cl_int EnqueueMigrateMemObjects(cl_command_queue queue_handle, cl_uint count, const cl_mem* list,
                                cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* wait_list,
                                cl_event* event) {
  RESOLVE(Queue, queue, queue_handle);
  constexpr cl_mem_migration_flags kKnown = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  REQUIRE(count > 0 && list != nullptr && (flags & ~kKnown) == 0, CL_INVALID_VALUE);
  auto command = std::make_unique<Command>(queue);
  for (cl_mem handle : std::span(list, count)) {
    RESOLVE(Buffer, buffer, handle);
    REQUIRE(&buffer.context() == &queue.context(), CL_INVALID_CONTEXT);
    // The host has no replica of its own: it reads from whichever device is current.
    if ((flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0) continue;
    hal::Location unused;
    const Access access = (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 ? Access::kOverwrite : Access::kRead;
    PROPAGATE(Locate(*command, buffer, Box::Linear(0, buffer.size()), access, unused));
  }
  return Enqueue(std::move(command), CL_COMMAND_MIGRATE_MEM_OBJECTS, {wait_count, wait_list, event});
}

}  // namespace

void AddTransferEntries(cl_icd_dispatch& table) {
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
