// The commands of a compute batch. Addresses are not canonical.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "gpu_hw/field.h"
#include "gpu_hw/memory_commands.h"

namespace heddle::hw {

struct PipeControl {
  static constexpr std::string_view kName = "PIPE_CONTROL";
  static constexpr Header kHeader = {0x7a000000};
  static constexpr uint32_t Dwords(const Generation& generation) { return HasWideAddresses(generation) ? 6 : 5; }

  enum class Write : uint8_t { kNothing, kImmediate, kDepthCount, kTimestamp };

  bool invalidate_state_cache = false;
  bool invalidate_constant_cache = false;
  bool flush_data_cache = false;
  bool invalidate_texture_cache = false;
  bool invalidate_instruction_cache = false;
  bool flush_render_cache = false;
  bool stall = false;
  Write write = Write::kNothing;  // Of 64 bits, once the work before it is done.
  uint64_t address = 0;
  uint64_t immediate = 0;

  void Fields(const Generation& generation, auto&& field) {
    field("invalidate_state_cache", invalidate_state_cache, Bit(1, 2));
    field("invalidate_constant_cache", invalidate_constant_cache, Bit(1, 3));
    field("flush_data_cache", flush_data_cache, Bit(1, 5));
    field("invalidate_texture_cache", invalidate_texture_cache, Bit(1, 10));
    field("invalidate_instruction_cache", invalidate_instruction_cache, Bit(1, 11));
    field("flush_render_cache", flush_render_cache, Bit(1, 12));
    field("write", write, Bits(1, 14, 15));
    field("stall", stall, Bit(1, 20));
    field("address", address, Address(generation, 2, 2));
    field("immediate", immediate, Bits(Dwords(generation) - 2, 0, 63));
  }
};

struct PipelineSelect {
  static constexpr std::string_view kName = "PIPELINE_SELECT";
  static constexpr Header kHeader = {0x69040000};
  static constexpr uint32_t kDwords = 1;

  enum class Pipeline : uint8_t { k3d, kMedia, kGpgpu };
  static constexpr uint8_t kChangePipeline = 3;

  Pipeline pipeline = Pipeline::kGpgpu;
  uint8_t mask = kChangePipeline;  // Which of the low eight bits take effect. Before Gen9 all do.

  void Fields(const Generation& generation, auto&& field) {
    field("pipeline", pipeline, Bits(0, 0, 1));
    if (generation.id >= GenerationId::kGen9) field("mask", mask, Bits(0, 8, 15));
  }
};

struct StateBaseAddress {
  static constexpr std::string_view kName = "STATE_BASE_ADDRESS";
  static constexpr Header kHeader = {0x61010000};
  static constexpr uint32_t Dwords(const Generation& generation) {
    if (generation.id >= GenerationId::kGen11) return 22;
    return generation.id == GenerationId::kGen9 ? 19 : HasWideAddresses(generation) ? 16 : 10;
  }

  struct Heap {
    bool set_base = false;
    uint64_t base = 0;
    bool set_bytes = false;  // From Gen8 on.
    uint32_t bytes = 0;
  };

  Heap general;  // Scratch, and 32-bit stateless accesses.
  Heap surface;  // Binding tables and surface states. It has no size.
  Heap dynamic;  // Interface descriptors, samplers and border colours.
  Heap indirect;
  Heap instruction;

  void Fields(const Generation& generation, auto&& field) {
    const bool is_wide = HasWideAddresses(generation);
    const auto base = [&](std::string_view set_name, std::string_view name, Heap& heap, uint8_t dword) {
      field(set_name, heap.set_base, Bit(dword, 0));
      Fixed(field, "cache_policy", generation.cached_policy, is_wide ? Bits(dword, 4, 10) : Bits(dword, 8, 11));
      field(name, heap.base, Address(generation, dword, 12));
    };
    const auto size = [&](std::string_view set_name, std::string_view name, Heap& heap, uint8_t dword) {
      field(set_name, heap.set_bytes, Bit(dword, 0));
      field(name, heap.bytes, Aligned(dword, 12, 31));
    };
    base("set_general", "general", general, 1);
    Fixed(field, "stateless_cache_policy", generation.cached_policy, is_wide ? Bits(3, 16, 22) : Bits(1, 4, 7));
    base("set_surface", "surface", surface, is_wide ? 4 : 2);
    base("set_dynamic", "dynamic", dynamic, is_wide ? 6 : 3);
    base("set_indirect", "indirect", indirect, is_wide ? 8 : 4);
    base("set_instruction", "instruction", instruction, is_wide ? 10 : 5);
    if (!is_wide) {
      // Gen7 has upper bounds, and zero turns one off. Border colours, in the dynamic heap, are then not found.
      for (const uint8_t dword : {6, 7, 8, 9}) Fixed(field, "bound", dword == 7 ? 0xfffff001 : 1, Dword(dword));
      return;
    }
    size("set_general_bytes", "general_bytes", general, 12);
    size("set_dynamic_bytes", "dynamic_bytes", dynamic, 13);
    size("set_indirect_bytes", "indirect_bytes", indirect, 14);
    size("set_instruction_bytes", "instruction_bytes", instruction, 15);
  }
};

// Where the routine that saves a preempted thread is.
struct StateSip {
  static constexpr std::string_view kName = "STATE_SIP";
  static constexpr Header kHeader = {0x61020000};
  static constexpr uint32_t Dwords(const Generation& generation) { return HasWideAddresses(generation) ? 3 : 2; }

  uint64_t address = 0;

  void Fields(const Generation& generation, auto&& field) { field("address", address, Address(generation, 1, 4)); }
};

// Where preempted threads are saved.
struct GpgpuCsrBaseAddress {
  static constexpr std::string_view kName = "GPGPU_CSR_BASE_ADDRESS";
  static constexpr Header kHeader = {0x61040000};
  static constexpr uint32_t kDwords = 3;

  uint64_t address = 0;

  void Fields(const Generation& generation, auto&& field) { field("address", address, Address(generation, 1, 12)); }
};

// From Gen12 on.
struct StateComputeMode {
  static constexpr std::string_view kName = "STATE_COMPUTE_MODE";
  static constexpr Header kHeader = {0x61050000};
  static constexpr uint32_t kDwords = 2;

  uint8_t force_non_coherent = 0;
  uint16_t mask = 0;

  void Fields(const Generation&, auto&& field) {
    field("force_non_coherent", force_non_coherent, Bits(1, 3, 4));
    field("mask", mask, Bits(1, 16, 31));
  }
};

struct MediaVfeState {
  static constexpr std::string_view kName = "MEDIA_VFE_STATE";
  static constexpr Header kHeader = {0x70000000};
  static constexpr uint32_t Dwords(const Generation& generation) { return HasWideAddresses(generation) ? 9 : 8; }

  uint32_t scratch_bytes = 0;   // Of each thread: zero, or a result of RoundScratchBytes up to MaxScratchBytes.
  uint64_t scratch_offset = 0;  // In the general heap. With that at zero, it is an address.
  uint8_t urb_entries = 0;
  uint32_t max_threads = 1;
  uint16_t curbe_registers = 0;
  uint16_t urb_entry_registers = 0;

  static constexpr Field ScratchField(const Generation& generation) {
    if (generation.id == GenerationId::kGen7) return {.dword = 1, .low = 0, .high = 3, .shift = 10, .bias = 1024};
    return PowerOfTwo(1, 0, 3, generation.id == GenerationId::kGen75 ? 2048 : 1024);
  }
  // Gen7 gives little. Threads that need more multiply their offsets themselves.
  static constexpr uint32_t MaxScratchBytes(const Generation& generation) {
    return generation.id == GenerationId::kGen7 ? 12 << 10 : generation.max_scratch_bytes_per_thread;
  }
  static constexpr uint32_t RoundScratchBytes(const Generation& generation, uint32_t at_least) {
    const Field field = ScratchField(generation);
    const uint32_t bytes = field.kind == Field::Kind::kNumber ? (at_least + 1023) & ~1023U : std::bit_ceil(at_least);
    return std::max<uint32_t>(bytes, field.Meaning(0));
  }

  void Fields(const Generation& generation, auto&& field) {
    const uint8_t next = HasWideAddresses(generation) ? 3 : 2;
    if (scratch_bytes == 0) scratch_bytes = RoundScratchBytes(generation, 0);
    field("scratch_bytes", scratch_bytes, ScratchField(generation));
    field("scratch_offset", scratch_offset, Address(generation, 1, 10));
    if (!HasWideAddresses(generation)) Fixed(field, "gpgpu_mode", 1, Bit(next, 2));
    if (generation.id < GenerationId::kGen9) Fixed(field, "bypass_gateway_and_reset_timer", 3, Bits(next, 6, 7));
    field("urb_entries", urb_entries, Bits(next, 8, 15));
    field("max_threads", max_threads, MinusOne(next, 16, 31));
    field("curbe_registers", curbe_registers, Bits(next + 2, 0, 15));
    field("urb_entry_registers", urb_entry_registers, Bits(next + 2, 16, 31));
  }
};

// The payloads of the walkers that name none: the data common to all threads, then each thread's own. A thread gets
// them in that order.
struct MediaCurbeLoad {
  static constexpr std::string_view kName = "MEDIA_CURBE_LOAD";
  static constexpr Header kHeader = {0x70010000};
  static constexpr uint32_t kDwords = 4;

  uint32_t bytes = 0;
  uint32_t offset = 0;  // In the dynamic heap.

  void Fields(const Generation&, auto&& field) {
    field("bytes", bytes, Aligned(2, 5, 16));
    field("offset", offset, Aligned(3, 5, 31));
  }
};

struct MediaInterfaceDescriptorLoad {
  static constexpr std::string_view kName = "MEDIA_INTERFACE_DESCRIPTOR_LOAD";
  static constexpr Header kHeader = {0x70020000};
  static constexpr uint32_t kDwords = 4;

  uint32_t bytes = 0;
  uint32_t offset = 0;  // In the dynamic heap.

  void Fields(const Generation&, auto&& field) {
    field("bytes", bytes, Bits(2, 0, 16));
    field("offset", offset, Dword(3));
  }
};

struct MediaStateFlush {
  static constexpr std::string_view kName = "MEDIA_STATE_FLUSH";
  static constexpr Header kHeader = {0x70040000};
  static constexpr uint32_t kDwords = 2;

  uint8_t descriptor = 0;

  void Fields(const Generation&, auto&& field) { field("descriptor", descriptor, Bits(1, 0, 5)); }
};

struct GpgpuWalker {
  static constexpr std::string_view kName = "GPGPU_WALKER";
  static constexpr Header kHeader = {0x71050000};
  static constexpr uint32_t Dwords(const Generation& generation) { return HasWideAddresses(generation) ? 15 : 11; }

  enum class Width : uint8_t { kSimd8, kSimd16, kSimd32 };

  bool predicated = false;
  bool indirect_parameters = false;
  uint8_t descriptor = 0;
  // In the indirect heap, from Gen8 on: the data common to all threads, then each thread's own. A thread gets its own
  // first.
  uint32_t payload_bytes = 0;
  uint32_t payload_offset = 0;
  std::array<uint32_t, 3> threads = {1, 1, 1};  // Of a group.
  Width width = Width::kSimd8;
  std::array<uint32_t, 3> first_group = {};
  std::array<uint32_t, 3> end_group = {1, 1, 1};
  uint32_t right_mask = ~0U;   // The channels of the last thread of each row,
  uint32_t bottom_mask = ~0U;  // and of the threads of the last row.

  uint32_t Channels() const { return 8U << static_cast<int>(width); }

  void Fields(const Generation& generation, auto&& field) {
    field("predicated", predicated, Bit(0, 8));
    field("indirect_parameters", indirect_parameters, Bit(0, 10));
    field("descriptor", descriptor, Bits(1, 0, 5));
    const bool is_wide = HasWideAddresses(generation);
    if (is_wide) {
      field("payload_bytes", payload_bytes, Bits(2, 0, 16));
      field("payload_offset", payload_offset, Aligned(3, 6, 31));
    }
    const uint8_t shape = is_wide ? 4 : 2;
    field("threads_x", threads[0], MinusOne(shape, 0, 5));
    field("threads_y", threads[1], MinusOne(shape, 8, 13));
    field("threads_z", threads[2], MinusOne(shape, 16, 21));
    field("width", width, Bits(shape, 30, 31));
    field("first_x", first_group[0], Dword(shape + 1));
    field("end_x", end_group[0], Dword(is_wide ? 7 : 4));
    field("first_y", first_group[1], Dword(is_wide ? 8 : 5));
    field("end_y", end_group[1], Dword(is_wide ? 10 : 6));
    const uint8_t last = Dwords(generation) - 1;
    field("first_z", first_group[2], Dword(last - 3));
    field("end_z", end_group[2], Dword(last - 2));
    field("right_mask", right_mask, Dword(last - 1));
    field("bottom_mask", bottom_mask, Dword(last));
  }
};

}  // namespace heddle::hw
