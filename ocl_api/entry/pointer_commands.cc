#include "ocl_api/entry/pointer_commands.h"

#include <memory>
#include <utility>

#include "ocl_api/core/migration.h"
#include "ocl_api/entry/api.h"
#include "ocl_api/entry/transfer_commands.h"

namespace heddle::ocl {
namespace {

struct Side {
  Place place;
  hal::Location location;  // `is_host` says that the queue's device cannot use the address.
};

Side Locate(Command& command, const void* pointer) {
  const Device& device = command.queue().device();
  std::shared_ptr<const Allocation> allocation = command.queue().context().allocations().Find(pointer);
  const Place place =
      allocation ? allocation->PlaceOf(pointer) : Place{static_cast<std::byte*>(const_cast<void*>(pointer))};
  const bool is_reachable =
      (allocation && allocation->IsReachableFrom(device)) || (device.HasSystemSvm() && place.host != nullptr);
  command.Hold(std::move(allocation));
  return {place, {AddressOf(pointer), !is_reachable}};
}

// The host copies what lies on another device, and what would only cross the bus twice.
bool DeviceCopies(const Device& device, const Side& from, const Side& to) {
  const auto is_foreign = [](const Side& side) { return side.location.is_host && side.place.host == nullptr; };
  if (is_foreign(from) || is_foreign(to) || (from.location.is_host && to.location.is_host)) return false;
  return device.info().shares_host_memory || from.place.host == nullptr || to.place.host == nullptr;
}

}  // namespace

bool StaysInAllocation(const Queue& queue, const void* pointer, size_t size) {
  return pointer != nullptr && queue.context().allocations().Admits(pointer, size);
}

cl_int EnqueuePointerCopy(Queue& queue, cl_command_type type, cl_bool is_blocking, void* to, const void* from,
                          size_t size, const EventParameters& events) {
  if (size == 0) return EnqueueInPlace(queue, type, events, is_blocking != CL_FALSE);
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE(StaysInAllocation(queue, to, size) && StaysInAllocation(queue, from, size), CL_INVALID_VALUE);
  REQUIRE(!(ByteRange{AddressOf(to), size}.Overlaps({AddressOf(from), size})), CL_MEM_COPY_OVERLAP);
  auto command = std::make_unique<Command>(queue);
  const Side source = Locate(*command, from);
  const Side destination = Locate(*command, to);
  if (DeviceCopies(queue.device(), source, destination)) {
    command->work = hal::Copy{source.location, destination.location, {size, 1, 1}};
  } else {
    command->work = hal::HostCall{[=] { return Migrate(source.place, destination.place, size); }};
  }
  return Enqueue(std::move(command), type, events, is_blocking != CL_FALSE);
}

cl_int EnqueuePointerFill(Queue& queue, cl_command_type type, void* pointer, const void* pattern, size_t pattern_size,
                          size_t size, const EventParameters& events) {
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE(IsValidFill(pattern, pattern_size, AddressOf(pointer), size), CL_INVALID_VALUE);
  if (size == 0) return EnqueueInPlace(queue, type, events);
  auto command = std::make_unique<Command>(queue);
  const hal::Location location = Locate(*command, pointer).location;
  REQUIRE(StaysInAllocation(queue, pointer, size) && !location.is_host, CL_INVALID_VALUE);
  command->work = MakeFill(location, {size, 1, 1}, {static_cast<const std::byte*>(pattern), pattern_size});
  return Enqueue(std::move(command), type, events);
}

cl_int EnqueueInPlace(Queue& queue, cl_command_type type, const EventParameters& events, bool is_blocking) {
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  return Enqueue(std::make_unique<Command>(queue), type, events, is_blocking);
}

}  // namespace heddle::ocl
