#include "ocl_api/entry/transfer_commands.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

namespace heddle::ocl {
namespace {

bool HostMay(const MemObject& object, Direction direction) {
  const cl_mem_flags forbidding = direction == Direction::kToHost ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY;
  return (object.flags() & (forbidding | CL_MEM_HOST_NO_ACCESS)) == 0;
}

// Checks the region, notes the command's use of it, and finds it on the queue's device.
cl_int Locate(Command& command, const Region& region, Access access, hal::Location& location) {
  const auto& [object, box] = region;
  const Context& context = command.queue().context();
  REQUIRE(&object.context() == &context, CL_INVALID_CONTEXT);
  REQUIRE(box && object.Contains(box->Span()), CL_INVALID_VALUE);
  if (access == Access::kOverwrite && !box->IsDense()) access = Access::kUpdate;
  const absl::StatusOr<uint64_t> address = command.Use(object, box->Span(), access);
  if (!address.ok()) return context.Report(address.status(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  location = {*address + box->offset, false, box->row_pitch, box->slice_pitch};
  if (const Image* image = Image::From(&object)) location.texel_bytes = image->layout().texel.texel_bytes;
  return CL_SUCCESS;
}

// `host` is the box's first byte.
hal::Copy HostCopy(Direction direction, const hal::Location& device, uintptr_t host, const Box& host_box) {
  const hal::Location location = {host, true, host_box.row_pitch, host_box.slice_pitch};
  if (direction == Direction::kToHost) return {device, location, host_box.extent};
  return {location, device, host_box.extent};
}

// Mapping and unmapping copy between the replica and the mapped memory, unless those are the same bytes.
void SynchroniseMapping(Command& command, Direction direction, const hal::Memory& replica,
                        const hal::Location& location, const MemObject::Mapping& mapping) {
  if (replica.host_view() != nullptr && replica.host_view() + (location.address - replica.address()) == mapping.pointer)
    return;
  command.work = HostCopy(direction, location, reinterpret_cast<uintptr_t>(mapping.pointer), mapping.box);
}

}  // namespace

bool AreValidMapFlags(cl_map_flags flags) {
  return flags == CL_MAP_WRITE_INVALIDATE_REGION || (flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) == 0;
}

bool AreValidMigrationFlags(cl_mem_migration_flags flags) {
  return (flags & ~cl_mem_migration_flags{CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED}) == 0;
}

bool IsValidFill(const void* pattern, size_t pattern_size, uint64_t start, uint64_t size) {
  return pattern != nullptr && std::has_single_bit(pattern_size) && pattern_size <= kMaxTypeAlignment &&
         start % pattern_size == 0 && size % pattern_size == 0;
}

hal::Fill MakeFill(const hal::Location& destination, const Extent& extent, std::span<const std::byte> pattern) {
  hal::Fill fill = {destination, extent, static_cast<uint32_t>(pattern.size())};
  std::ranges::copy(pattern, fill.pattern.begin());
  return fill;
}

cl_int EnqueueHostTransfer(Queue& queue, cl_command_type type, Direction direction, cl_bool is_blocking,
                           const Region& region, const HostRegion& host, const EventParameters& events) {
  auto command = std::make_unique<Command>(queue);
  hal::Location device;
  PROPAGATE(Locate(*command, region, direction == Direction::kToHost ? Access::kRead : Access::kOverwrite, device));
  REQUIRE(host.box && host.pointer != nullptr, CL_INVALID_VALUE);
  REQUIRE(HostMay(region.object, direction), CL_INVALID_OPERATION);
  if (host.box->extent[0] > 0) {
    command->work =
        HostCopy(direction, device, reinterpret_cast<uintptr_t>(host.pointer) + host.box->offset, *host.box);
  }
  return Enqueue(std::move(command), type, events, is_blocking != CL_FALSE);
}

cl_int EnqueueCopy(Queue& queue, cl_command_type type, const Region& from, const Region& to,
                   const EventParameters& events) {
  auto command = std::make_unique<Command>(queue);
  hal::Copy copy;
  PROPAGATE(Locate(*command, from, Access::kRead, copy.source));
  PROPAGATE(Locate(*command, to, Access::kOverwrite, copy.destination));
  const auto in_storage = [](Region region) { return region.box->offset += region.object.offset(), *region.box; };
  REQUIRE(&from.object.storage() != &to.object.storage() || !in_storage(from).Overlaps(in_storage(to)),
          CL_MEM_COPY_OVERLAP);
  copy.extent = from.box->extent;
  if (copy.extent[0] > 0) command->work = copy;
  return Enqueue(std::move(command), type, events);
}

cl_int EnqueueFill(Queue& queue, cl_command_type type, const Region& region, std::span<const std::byte> pattern,
                   const EventParameters& events) {
  auto command = std::make_unique<Command>(queue);
  hal::Location location;
  PROPAGATE(Locate(*command, region, Access::kOverwrite, location));
  if (region.box->extent[0] > 0) command->work = MakeFill(location, region.box->extent, pattern);
  return Enqueue(std::move(command), type, events);
}

Created<void*> EnqueueMap(Queue& queue, cl_command_type type, cl_bool is_blocking, cl_map_flags flags,
                          const Region& region, const EventParameters& events) {
  const auto& [object, box] = region;
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  auto command = std::make_unique<Command>(queue);
  hal::Location location;
  PROPAGATE(Locate(*command, region, discards ? Access::kOverwrite : Access::kRead, location));
  REQUIRE(box->extent[0] > 0 && AreValidMapFlags(flags), CL_INVALID_VALUE);
  REQUIRE((flags & CL_MAP_READ) == 0 || HostMay(object, Direction::kToHost), CL_INVALID_OPERATION);
  REQUIRE((flags & ~cl_map_flags{CL_MAP_READ}) == 0 || HostMay(object, Direction::kToDevice), CL_INVALID_OPERATION);

  const hal::Memory& replica = **object.storage().On(queue.device());
  const absl::StatusOr<std::byte*> base = object.storage().MapBase(replica);
  if (!base.ok()) return queue.context().Report(base.status(), CL_MAP_FAILURE);
  const MemObject::Mapping mapping = {*base + object.offset() + box->offset, *box, flags != CL_MAP_READ};
  if (!discards) SynchroniseMapping(*command, Direction::kToHost, replica, location, mapping);
  PROPAGATE(Enqueue(std::move(command), type, events, is_blocking != CL_FALSE));
  object.AddMapping(mapping);
  return static_cast<void*>(mapping.pointer);
}

cl_int EnqueueUnmap(Queue& queue, MemObject& object, const void* pointer, const EventParameters& events) {
  REQUIRE(&object.context() == &queue.context(), CL_INVALID_CONTEXT);
  PROPAGATE(CheckWaitList(queue, events));  // Before the mapping is given up.
  const std::optional<MemObject::Mapping> mapping = object.TakeMapping(pointer);
  REQUIRE(mapping.has_value(), CL_INVALID_VALUE);

  auto command = std::make_unique<Command>(queue);
  if (mapping->is_writable) {
    hal::Location location;
    PROPAGATE(Locate(*command, {object, mapping->box}, Access::kOverwrite, location));
    SynchroniseMapping(*command, Direction::kToDevice, **object.storage().On(queue.device()), location, *mapping);
  }
  return Enqueue(std::move(command), CL_COMMAND_UNMAP_MEM_OBJECT, events);
}

cl_int EnqueueMigration(Queue& queue, std::span<const cl_mem> objects, cl_mem_migration_flags flags,
                        const EventParameters& events) {
  auto command = std::make_unique<Command>(queue);
  for (cl_mem handle : objects) {
    RESOLVE(MemObject, object, handle);
    REQUIRE(&object.context() == &queue.context(), CL_INVALID_CONTEXT);
    // The host has no replica of its own: it reads from whichever device is current.
    if ((flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0) continue;
    hal::Location unused;
    const Access access = (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 ? Access::kOverwrite : Access::kRead;
    PROPAGATE(Locate(*command, {object, Box::Linear(0, object.size())}, access, unused));
  }
  return Enqueue(std::move(command), CL_COMMAND_MIGRATE_MEM_OBJECTS, events);
}

}  // namespace heddle::ocl
