#include "isa_backend/gen/sim/submission.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "gpu_hw/field.h"
#include "platform/base/status_macros.h"
#include "platform/os/mapping.h"

namespace heddle::gen::sim {
namespace {

using Entry = drm_i915_gem_exec_object2;

// Submissions take turns to start at these. Unmapped space is left between objects, so that an overrun shows.
constexpr uint64_t kFirstAddresses[] = {0x100000, 0x345000};
constexpr uint64_t kGapBytes = os::kPageBytes;

absl::Status Refuse(const Entry& entry, const char* problem) {
  return absl::InvalidArgumentError(absl::StrFormat("object %d at %#x %s", entry.handle, entry.offset, problem));
}

uint64_t AddressLimit(const hw::Generation& generation, const Entry& entry) {
  const uint32_t allowed = entry.flags & EXEC_OBJECT_SUPPORTS_48B_ADDRESS ? 48 : 32;
  return uint64_t{1} << std::min(allowed, generation.address_bits);
}

// An object that is not pinned has no address yet.
absl::StatusOr<Placement> Find(const hw::Generation& generation, const GemObjects& objects, const Entry& entry) {
  const GemObjects::Object* object = objects.Find(entry.handle);
  if (object == nullptr) return absl::NotFoundError(absl::StrFormat("there is no object %d", entry.handle));
  Placement placement = {0, object->bytes, object->data, entry.handle, object->compression.get()};
  if ((entry.flags & EXEC_OBJECT_PINNED) == 0) return placement;
  if (entry.offset % os::kPageBytes != 0 || entry.offset != drm::CanonicalAddress(entry.offset)) {
    return Refuse(entry, "is not at the canonical address of a page");
  }
  placement.address = drm::PlainAddress(entry.offset);
  if (placement.address + placement.bytes > AddressLimit(generation, entry)) {
    return Refuse(entry, "lies past the addresses that its flags allow");
  }
  return placement;
}

absl::Status PlaceUnpinned(const hw::Generation& generation, std::span<Entry> entries, std::span<Placement> placements,
                           uint64_t next) {
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].flags & EXEC_OBJECT_PINNED) continue;
    const auto is_in_the_way = [&](const Placement& other) {
      return other.address != 0 && other.address < next + placements[i].bytes && next < other.address + other.bytes;
    };
    for (auto other = placements.begin();
         (other = std::ranges::find_if(placements, is_in_the_way)) != placements.end();) {
      next = other->address + other->bytes;
    }
    placements[i].address = next;
    next = placements[i].address + placements[i].bytes + kGapBytes;
    if (next > AddressLimit(generation, entries[i])) {
      return absl::ResourceExhaustedError("the objects do not fit the address space together");
    }
    entries[i].offset = placements[i].address;
  }
  return absl::OkStatus();
}

absl::Status Relocate(const hw::Generation& generation, const Entry& entry, const Placement& object,
                      std::span<const Placement> placements, bool targets_are_indices) {
  const size_t bytes = hw::HasWideAddresses(generation) ? sizeof(uint64_t) : sizeof(uint32_t);
  for (auto& relocation :
       std::span(reinterpret_cast<drm_i915_gem_relocation_entry*>(entry.relocs_ptr), entry.relocation_count)) {
    const size_t index =
        targets_are_indices
            ? relocation.target_handle
            : std::ranges::find(placements, relocation.target_handle, &Placement::handle) - placements.begin();
    if (index >= placements.size()) return absl::NotFoundError("a relocation's target is not in the submission");
    if (relocation.presumed_offset == placements[index].address) continue;
    if (relocation.offset % sizeof(uint32_t) != 0 || relocation.offset > object.bytes - bytes) {
      return Refuse(entry, "has a relocation that is misaligned or outside it");
    }
    const uint64_t address = placements[index].address + static_cast<int32_t>(relocation.delta);
    std::memcpy(object.host + relocation.offset, &address, bytes);
    relocation.presumed_offset = placements[index].address;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Submission> Submission::Prepare(const hw::Generation& generation, const GemObjects& objects,
                                               const drm_i915_gem_execbuffer2& request, uint64_t number) {
  // Every earlier batch has ended, so no fence has to be waited for.
  constexpr uint64_t kKnownFlags =
      I915_EXEC_RENDER | I915_EXEC_NO_RELOC | I915_EXEC_HANDLE_LUT | I915_EXEC_BATCH_FIRST | I915_EXEC_FENCE_ARRAY;
  if (request.flags & ~kKnownFlags) {
    return absl::InvalidArgumentError(absl::StrFormat("flags %#x are not modelled", request.flags & ~kKnownFlags));
  }
  if (request.buffer_count == 0) return absl::InvalidArgumentError("there is no batch");
  const std::span entries(reinterpret_cast<Entry*>(request.buffers_ptr), request.buffer_count);
  std::vector<Placement> placements;
  placements.reserve(entries.size());
  for (const Entry& entry : entries) {
    ASSIGN_OR_RETURN(placements.emplace_back(), Find(generation, objects, entry));
  }
  RETURN_IF_ERROR(PlaceUnpinned(generation, entries, placements, kFirstAddresses[number % std::size(kFirstAddresses)]));
  for (size_t i = 0; i < entries.size(); ++i) {
    RETURN_IF_ERROR(Relocate(generation, entries[i], placements[i], placements, request.flags & I915_EXEC_HANDLE_LUT));
  }
  const Placement batch = request.flags & I915_EXEC_BATCH_FIRST ? placements.front() : placements.back();
  const uint64_t start = batch.address + request.batch_start_offset;
  if ((request.batch_start_offset | request.batch_len) % 8 != 0 || !batch.Contains(start, request.batch_len)) {
    return absl::InvalidArgumentError("the batch's offset and length are not multiples of 8 within its object");
  }
  ASSIGN_OR_RETURN(AddressSpace memory, AddressSpace::Create(std::move(placements)));
  return Submission{std::move(memory), start};
}

}  // namespace heddle::gen::sim
