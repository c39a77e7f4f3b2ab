#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu_hw/field.h"
#include "ocl_api/devices/gen/gpu.h"

namespace heddle::intel {

// A batch's object is also the surface, dynamic and indirect heap. A binding table must lie in a heap's first 64 KiB.
inline constexpr uint32_t kBatchBytes = 64 << 10;
// The commands come first, and then these.
inline constexpr uint32_t kReportAt = 0x400;
inline constexpr uint32_t kBorderColourAt = 0x600;  // It stays zero. Haswell wants it at a multiple of 512 bytes.
inline constexpr uint32_t kStateAt = 0x680;

// What the GPU writes back.
struct Report {
  uint64_t done;
  uint64_t start_ticks;
  uint64_t end_ticks;
};

// Fills a batch's object with commands and state, and has the addresses in both relocated where objects move. The first
// error sticks.
class BatchWriter {
 public:
  using Relocations = std::vector<drm_i915_gem_relocation_entry>;
  static constexpr uint32_t kStateAlignment = 64;

  BatchWriter(const Gpu& gpu, const Gpu::Object& object, Relocations& relocations);

  const Gpu& gpu() const { return gpu_; }
  const hw::Generation& generation() const { return generation_; }
  uint64_t AddressOf(uint32_t offset) const { return object_.pinned().address + offset; }

  template <typename T>
  T* At(uint32_t offset) const {
    return reinterpret_cast<T*>(object_.data() + offset);
  }

  // Returns an offset with room for `bytes`, which are at most half the object. After an error it is not exclusive.
  uint32_t Reserve(uint32_t bytes);

  // What to write at `offset` so that the GPU finds there its own address for the host's.
  uint64_t Translate(uint64_t address, uint32_t offset);

  template <typename Structure>
  void Put(uint32_t offset, Structure structure) {
    structure.Fields(generation_, [&]<typename Member>(std::string_view, Member& member, hw::Field field) {
      if constexpr (std::same_as<Member, uint64_t>) {
        if (field.kind == hw::Field::Kind::kAddress)
          member = Translate(member, offset + field.dword * sizeof(uint32_t));
      }
    });
    status_.Update(hw::Pack(generation_, structure, {At<uint32_t>(offset), hw::DwordsOf<Structure>(generation_)}));
  }

  template <typename Command>
  void Emit(const Command& command) {
    Put(command_bytes_, command);
    command_bytes_ += hw::DwordsOf<Command>(generation_) * sizeof(uint32_t);
  }

  // Ends the commands, and returns their size.
  absl::StatusOr<uint32_t> Finish();

 private:
  const Gpu& gpu_;
  const hw::Generation& generation_;
  const Gpu::Object& object_;
  Relocations& relocations_;
  uint32_t command_bytes_ = 0;
  uint32_t state_end_ = kStateAt;
  absl::Status status_;
};

}  // namespace heddle::intel
