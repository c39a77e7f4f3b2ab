#include "isa_backend/gen/sim/surfaces.h"

#include "absl/strings/str_format.h"
#include "isa_backend/gen/sim/kernel.h"
#include "isa_backend/gen/sim/shared_functions.h"
#include "platform/drm/i915.h"

namespace heddle::gen::sim {
namespace {

constexpr uint64_t kUnbounded = ~uint64_t{0};

CompressionState::Access AccessOf(const Surface& surface, const Request& request) {
  using enum CompressionState::Access;
  if (surface.is_compressed) return request.write ? kCompressedWrite : kCompressedRead;
  return request.write && request.operation != Operation::kAtomic ? kPlainWrite : kOther;
}

}  // namespace

Surfaces::Surfaces(const Launch& launch, std::span<std::byte> local_memory, Counters& counters)
    : launch_(launch),
      counters_(counters),
      flat_{.bytes = kUnbounded},
      general_heap_{.base = launch.heaps.general.base,
                    .bytes = launch.heaps.general.set_bytes ? launch.heaps.general.bytes : kUnbounded,
                    .traffic = &Counters::scratch_bytes},
      // The upper bits of a local address are ignored. Intel's compiler sets one to tell address 0 from null.
      local_memory_{.bytes = local_memory.size(),
                    .offset_mask = launch.product.generation->local_memory_bytes - 1,
                    .traffic = &Counters::local_bytes,
                    .mapping = {.bytes = local_memory.size(), .host = local_memory.data()}} {}

absl::StatusOr<Surface> Surfaces::Load(uint8_t index) const {
  using State = hw::SurfaceState;
  if (index >= launch_.product.generation->max_binding_table_entries) {
    return absl::UnimplementedError("the index is reserved");
  }
  const uint32_t entry_offset = launch_.descriptor.binding_table_offset + index * sizeof(uint32_t);
  ASSIGN_OR_RETURN(const auto entry, launch_.Load<hw::BindingTableEntry>(launch_.heaps.surface, entry_offset));
  ASSIGN_OR_RETURN(const auto state, launch_.Load<State>(launch_.heaps.surface, entry.surface_offset));
  if (state.type == State::Type::kNull) return Surface();
  if (state.type == State::Type::kBuffer && state.format == State::kRawFormat) {
    return Surface{.base = state.address, .bytes = state.BufferElements(), .is_compressed = state.auxiliary_mode != 0};
  }
  ASSIGN_OR_RETURN(const Image image, Image::Create(launch_.generation(), state));
  return Surface{.base = state.address, .bytes = kUnbounded, .image = image};
}

Surface* Surfaces::Find(Thread& thread, uint8_t index) {
  if (index >= bound_.size()) bound_.resize(index + 1);
  if (!bound_[index]) {
    absl::StatusOr<Surface> surface = Load(index);
    if (!surface.ok()) {
      thread.Fail(absl::StrFormat("surface %d: %s", index, surface.status().message()));
      return nullptr;
    }
    bound_[index] = *surface;
  }
  return &*bound_[index];
}

Surface* Surfaces::LocalMemoryOf(Thread& thread, const Request& request) {
  const hw::Generation& generation = launch_.generation();
  const bool is_block = request.operation == Operation::kBlock || request.operation == Operation::kUnalignedBlock;
  if (is_block && generation.id < hw::GenerationId::kGen11) {
    thread.Fail("local memory takes no block messages before Gen11");
  } else if (generation.workarounds.copies_local_memory_index && local_memory_.bytes != 0 &&
             (thread.registers.Get<uint32_t>(kStateAt + 4) >> 8 & 0xf) != kLocalMemoryIndex) {
    thread.Fail("sr0.1 does not have the index of the group's local memory");
  } else {
    return &local_memory_;
  }
  return nullptr;
}

Surface* Surfaces::BufferOf(Thread& thread, const Request& request) {
  if (request.a64) return &flat_;
  if (request.surface == kLocalMemorySurface) return LocalMemoryOf(thread, request);
  if (request.operation == Operation::kScratchBlock || request.IsStateless()) return &general_heap_;
  Surface* surface = Find(thread, request.surface);
  if (surface != nullptr) surface->access = AccessOf(*surface, request);
  if (surface == nullptr || !surface->image) return surface;
  thread.Fail(absl::StrFormat("surface %d is an image, and the message needs a raw buffer", request.surface));
  return nullptr;
}

Surface* Surfaces::ImageOf(Thread& thread, const Request& request) {
  Surface* surface = Find(thread, request.surface);
  if (surface == nullptr || surface->image) return surface;
  thread.Fail(absl::StrFormat("surface %d has no format, and the message needs an image", request.surface));
  return nullptr;
}

std::byte* Surfaces::LocateSlowly(Thread& thread, Surface& surface, uint64_t offset, uint32_t bytes,
                                  uint32_t alignment) {
  if (offset % alignment != 0) {
    thread.Fail(absl::StrFormat("address %#x is not a multiple of %d", offset, alignment));
    return nullptr;
  }
  if (offset + bytes > surface.bytes) {
    CountOutOfBounds(thread, [&] { return absl::StrFormat("byte %d of a surface of %d", offset, surface.bytes); });
    return nullptr;
  }
  uint64_t address = surface.base + offset;
  if (address == drm::CanonicalAddress(address)) address = drm::PlainAddress(address);
  const Placement* mapping = launch_.memory.Find(address, bytes);
  if (mapping == nullptr) {
    thread.Fail(absl::StrFormat("unmapped address %#x", address));
    return nullptr;
  }
  if (CompressionState* state = mapping->compression;
      state && (surface.is_compressed || state->has_been_compressed())) {
    if (state->Admit(surface.access, address - mapping->address, bytes)) return mapping->At(address);
    thread.Fail(absl::StrFormat("address %#x is in a compressed buffer that has not been resolved", address));
    return nullptr;
  }
  surface.mapping = *mapping;
  surface.mapping.address += surface.base + offset - address;
  return mapping->At(address);
}

void Surfaces::CountOutOfBounds(const Thread& thread, absl::FunctionRef<std::string()> where) {
  if (counters_.out_of_bounds++ == 0) {
    first_out_of_bounds_ = absl::StrFormat("%s: %s", thread.kernel->Describe(thread.current), where());
  }
}

}  // namespace heddle::gen::sim
