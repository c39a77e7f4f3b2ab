// The transfers that buffers and images share, once their entry points have turned coordinates into boxes of bytes.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "ocl_api/core/mem_object.h"
#include "ocl_api/entry/api.h"
#include "ocl_api/entry/enqueue.h"

namespace heddle::ocl {

enum class Direction { kToHost, kToDevice };

template <Direction kDirection>
using HostPointer = std::conditional_t<kDirection == Direction::kToHost, void*, const void*>;

// No box, here and in HostRegion, means that the application's coordinates were not valid.
struct Region {
  MemObject& object;
  std::optional<Box> box;
};

struct HostRegion {
  const void* pointer;
  std::optional<Box> box;
};

bool AreValidMapFlags(cl_map_flags flags);
bool AreValidMigrationFlags(cl_mem_migration_flags flags);
bool IsValidFill(const void* pattern, size_t pattern_size, uint64_t start, uint64_t size);
hal::Fill MakeFill(const hal::Location& destination, const Extent& extent, std::span<const std::byte> pattern);

cl_int EnqueueHostTransfer(Queue& queue, cl_command_type type, Direction direction, cl_bool is_blocking,
                           const Region& region, const HostRegion& host, const EventParameters& events);

cl_int EnqueueCopy(Queue& queue, cl_command_type type, const Region& from, const Region& to,
                   const EventParameters& events);

// The pattern's size is a power of two that divides the region's rows.
cl_int EnqueueFill(Queue& queue, cl_command_type type, const Region& region, std::span<const std::byte> pattern,
                   const EventParameters& events);

Created<void*> EnqueueMap(Queue& queue, cl_command_type type, cl_bool is_blocking, cl_map_flags flags,
                          const Region& region, const EventParameters& events);
cl_int EnqueueUnmap(Queue& queue, MemObject& object, const void* pointer, const EventParameters& events);

cl_int EnqueueMigration(Queue& queue, std::span<const cl_mem> objects, cl_mem_migration_flags flags,
                        const EventParameters& events);

}  // namespace heddle::ocl
