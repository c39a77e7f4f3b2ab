// The commands of a compute batch. Addresses are 48-bit, not canonical.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "gpu_hw/field.h"

namespace heddle::hw {

// Registers of the render engine, by offset. A counter takes two dwords.
inline constexpr uint32_t kTimestampRegister = 0x2358;
inline constexpr uint32_t kContextTimestampRegister = 0x23a8;
inline constexpr uint32_t kGeneralPurposeRegisters = 0x2600;  // Sixteen, of two dwords.
inline constexpr uint32_t kL3ControlRegister = 0x7034;
inline constexpr uint32_t kL3QueueControlRegister = 0xb118;
inline constexpr uint32_t kTimestampBits = 36;

struct Noop {
  static constexpr std::string_view kName = "MI_NOOP";
  static constexpr Header kHeader = {0};
  static constexpr uint32_t kDwords = 1;

  void Fields(auto&&) {}
};

struct ArbitrationCheck {
  static constexpr std::string_view kName = "MI_ARB_CHECK";
  static constexpr Header kHeader = {0x05 << 23};
  static constexpr uint32_t kDwords = 1;

  void Fields(auto&&) {}
};

struct BatchBufferEnd {
  static constexpr std::string_view kName = "MI_BATCH_BUFFER_END";
  static constexpr Header kHeader = {0x0a << 23};
  static constexpr uint32_t kDwords = 1;

  void Fields(auto&&) {}
};

struct BatchBufferStart {
  static constexpr std::string_view kName = "MI_BATCH_BUFFER_START";
  static constexpr Header kHeader = {0x31 << 23};
  static constexpr uint32_t kDwords = 3;

  uint64_t address = 0;
  bool second_level = false;  // A call: the batch's end returns here.
  bool predicated = false;
  bool per_process = true;

  void Fields(auto&& field) {
    field("per_process", per_process, Bit(0, 8));
    field("predicated", predicated, Bit(0, 15));
    field("second_level", second_level, Bit(0, 22));
    field("address", address, Aligned(1, 2, 47));
  }
};

// Further pairs of offset and value may follow.
struct LoadRegisterImmediate {
  static constexpr std::string_view kName = "MI_LOAD_REGISTER_IMM";
  static constexpr Header kHeader = {0x22 << 23};
  static constexpr uint32_t kDwords = 3;

  uint32_t offset = 0;
  uint32_t value = 0;

  void Fields(auto&& field) {
    field("offset", offset, Aligned(1, 2, 22));
    field("value", value, Dword(2));
  }
};

struct LoadRegisterRegister {
  static constexpr std::string_view kName = "MI_LOAD_REGISTER_REG";
  static constexpr Header kHeader = {0x2a << 23};
  static constexpr uint32_t kDwords = 3;

  uint32_t from = 0;
  uint32_t to = 0;

  void Fields(auto&& field) {
    field("from", from, Aligned(1, 2, 22));
    field("to", to, Aligned(2, 2, 22));
  }
};

// Any number of MathInstructions follow the header.
struct Math {
  static constexpr std::string_view kName = "MI_MATH";
  static constexpr Header kHeader = {0x1a << 23};
  static constexpr uint32_t kDwords = 2;

  void Fields(auto&&) {}
};

struct MathInstruction {
  enum class Operation : uint16_t { kLoad = 0x080, kAnd = 0x102, kOr = 0x103, kStore = 0x180 };
  // An operand is a general-purpose register's number, or one of the ALU's own registers.
  static constexpr uint16_t kGeneralRegisters = 16, kA = 0x20, kB = 0x21, kResult = 0x31;

  Operation operation = Operation::kLoad;
  uint16_t to = 0;
  uint16_t from = 0;

  void Fields(auto&& field) {
    field("from", from, Bits(0, 0, 9));
    field("to", to, Bits(0, 10, 19));
    field("operation", operation, Bits(0, 20, 31));
  }
};

struct StoreRegisterMemory {
  static constexpr std::string_view kName = "MI_STORE_REGISTER_MEM";
  static constexpr Header kHeader = {0x24 << 23};
  static constexpr uint32_t kDwords = 4;

  uint32_t offset = 0;
  uint64_t address = 0;
  bool predicated = false;

  void Fields(auto&& field) {
    field("predicated", predicated, Bit(0, 21));
    field("offset", offset, Aligned(1, 2, 22));
    field("address", address, Aligned(2, 2, 47));
  }
};

struct SemaphoreWait {
  static constexpr std::string_view kName = "MI_SEMAPHORE_WAIT";
  static constexpr Header kHeader = {0x1c << 23};
  static constexpr uint32_t kDwords = 4;

  // Of the dword in memory with `value`.
  enum class Comparison : uint8_t { kGreater, kGreaterOrEqual, kLess, kLessOrEqual, kEqual, kNotEqual };

  Comparison comparison = Comparison::kEqual;
  uint32_t value = 0;
  uint64_t address = 0;

  void Fields(auto&& field) {
    field("comparison", comparison, Bits(0, 12, 14));
    field("value", value, Dword(1));
    field("address", address, Aligned(2, 2, 47));
  }
};

struct PipeControl {
  static constexpr std::string_view kName = "PIPE_CONTROL";
  static constexpr Header kHeader = {0x7a000000};
  static constexpr uint32_t kDwords = 6;

  enum class Write : uint8_t { kNothing, kImmediate, kDepthCount, kTimestamp };

  bool invalidate_state_cache = false;
  bool invalidate_constant_cache = false;
  bool flush_data_cache = false;
  bool invalidate_texture_cache = false;
  bool invalidate_instruction_cache = false;
  bool stall = false;
  Write write = Write::kNothing;  // Of 64 bits, once the work before it is done.
  uint64_t address = 0;
  uint64_t immediate = 0;

  void Fields(auto&& field) {
    field("invalidate_state_cache", invalidate_state_cache, Bit(1, 2));
    field("invalidate_constant_cache", invalidate_constant_cache, Bit(1, 3));
    field("flush_data_cache", flush_data_cache, Bit(1, 5));
    field("invalidate_texture_cache", invalidate_texture_cache, Bit(1, 10));
    field("invalidate_instruction_cache", invalidate_instruction_cache, Bit(1, 11));
    field("write", write, Bits(1, 14, 15));
    field("stall", stall, Bit(1, 20));
    field("address", address, Aligned(2, 2, 47));
    field("immediate", immediate, Bits(4, 0, 63));
  }
};

struct PipelineSelect {
  static constexpr std::string_view kName = "PIPELINE_SELECT";
  static constexpr Header kHeader = {0x69040000};
  static constexpr uint32_t kDwords = 1;

  enum class Pipeline : uint8_t { k3d, kMedia, kGpgpu };
  static constexpr uint8_t kChangePipeline = 3;

  Pipeline pipeline = Pipeline::kGpgpu;
  uint8_t mask = kChangePipeline;  // Which of the low eight bits take effect.

  void Fields(auto&& field) {
    field("pipeline", pipeline, Bits(0, 0, 1));
    field("mask", mask, Bits(0, 8, 15));
  }
};

struct StateBaseAddress {
  static constexpr std::string_view kName = "STATE_BASE_ADDRESS";
  static constexpr Header kHeader = {0x61010000};
  static constexpr uint32_t Dwords(const Generation& generation) {
    return generation.id >= GenerationId::kGen12Lp ? 22 : 19;
  }

  struct Heap {
    bool set_base = false;
    uint64_t base = 0;
    bool set_bytes = false;
    uint32_t bytes = 0;
  };

  Heap general;  // Scratch, and 32-bit stateless accesses.
  Heap surface;  // Binding tables and surface states. It has no size.
  Heap dynamic;  // Interface descriptors, samplers and border colours.
  Heap indirect;
  Heap instruction;
  uint8_t cache_policy = kCachedPolicy;  // Of all heaps, and of stateless accesses.

  void Fields(auto&& field) {
    const auto base = [&](std::string_view set_name, std::string_view name, Heap& heap, uint8_t dword) {
      field(set_name, heap.set_base, Bit(dword, 0));
      field("cache_policy", cache_policy, Bits(dword, 4, 10));
      field(name, heap.base, Aligned(dword, 12, 47));
    };
    const auto size = [&](std::string_view set_name, std::string_view name, Heap& heap, uint8_t dword) {
      field(set_name, heap.set_bytes, Bit(dword, 0));
      field(name, heap.bytes, Aligned(dword, 12, 31));
    };
    base("set_general", "general", general, 1);
    field("cache_policy", cache_policy, Bits(3, 16, 22));
    base("set_surface", "surface", surface, 4);
    base("set_dynamic", "dynamic", dynamic, 6);
    base("set_indirect", "indirect", indirect, 8);
    base("set_instruction", "instruction", instruction, 10);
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
  static constexpr uint32_t kDwords = 3;

  uint64_t address = 0;

  void Fields(auto&& field) { field("address", address, Aligned(1, 4, 47)); }
};

// Where preempted threads are saved.
struct GpgpuCsrBaseAddress {
  static constexpr std::string_view kName = "GPGPU_CSR_BASE_ADDRESS";
  static constexpr Header kHeader = {0x61040000};
  static constexpr uint32_t kDwords = 3;

  uint64_t address = 0;

  void Fields(auto&& field) { field("address", address, Aligned(1, 12, 47)); }
};

// From Gen12 on.
struct StateComputeMode {
  static constexpr std::string_view kName = "STATE_COMPUTE_MODE";
  static constexpr Header kHeader = {0x61050000};
  static constexpr uint32_t kDwords = 2;

  uint8_t force_non_coherent = 0;
  uint16_t mask = 0;

  void Fields(auto&& field) {
    field("force_non_coherent", force_non_coherent, Bits(1, 3, 4));
    field("mask", mask, Bits(1, 16, 31));
  }
};

struct MediaVfeState {
  static constexpr std::string_view kName = "MEDIA_VFE_STATE";
  static constexpr Header kHeader = {0x70000000};
  static constexpr uint32_t kDwords = 9;

  uint8_t scratch_size = 0;     // Each thread has 1 KiB times 2 to this power.
  uint64_t scratch_offset = 0;  // In the general heap.
  uint8_t urb_entries = 0;
  uint32_t max_threads = 1;
  uint16_t curbe_registers = 0;
  uint16_t urb_entry_registers = 0;

  uint32_t ScratchBytesPerThread() const { return 1024U << scratch_size; }

  void Fields(auto&& field) {
    field("scratch_size", scratch_size, Bits(1, 0, 3));
    field("scratch_offset", scratch_offset, Aligned(1, 10, 47));
    field("urb_entries", urb_entries, Bits(3, 8, 15));
    field("max_threads", max_threads, MinusOne(3, 16, 31));
    field("curbe_registers", curbe_registers, Bits(5, 0, 15));
    field("urb_entry_registers", urb_entry_registers, Bits(5, 16, 31));
  }
};

struct MediaInterfaceDescriptorLoad {
  static constexpr std::string_view kName = "MEDIA_INTERFACE_DESCRIPTOR_LOAD";
  static constexpr Header kHeader = {0x70020000};
  static constexpr uint32_t kDwords = 4;

  uint32_t bytes = 0;
  uint32_t offset = 0;  // In the dynamic heap.

  void Fields(auto&& field) {
    field("bytes", bytes, Bits(2, 0, 16));
    field("offset", offset, Dword(3));
  }
};

struct MediaStateFlush {
  static constexpr std::string_view kName = "MEDIA_STATE_FLUSH";
  static constexpr Header kHeader = {0x70040000};
  static constexpr uint32_t kDwords = 2;

  uint8_t descriptor = 0;

  void Fields(auto&& field) { field("descriptor", descriptor, Bits(1, 0, 5)); }
};

struct GpgpuWalker {
  static constexpr std::string_view kName = "GPGPU_WALKER";
  static constexpr Header kHeader = {0x71050000};
  static constexpr uint32_t kDwords = 15;

  enum class Width : uint8_t { kSimd8, kSimd16, kSimd32 };

  bool predicated = false;
  bool indirect_parameters = false;
  uint8_t descriptor = 0;
  // In the indirect heap: the data common to all threads, then each thread's own.
  uint32_t payload_bytes = 0;
  uint32_t payload_offset = 0;
  std::array<uint32_t, 3> threads = {1, 1, 1};  // Of a group.
  Width width = Width::kSimd8;
  std::array<uint32_t, 3> first_group = {};
  std::array<uint32_t, 3> end_group = {1, 1, 1};
  uint32_t right_mask = ~0U;   // The channels of the last thread of each row,
  uint32_t bottom_mask = ~0U;  // and of the threads of the last row.

  uint32_t Channels() const { return 8U << static_cast<int>(width); }

  void Fields(auto&& field) {
    field("predicated", predicated, Bit(0, 8));
    field("indirect_parameters", indirect_parameters, Bit(0, 10));
    field("descriptor", descriptor, Bits(1, 0, 5));
    field("payload_bytes", payload_bytes, Bits(2, 0, 16));
    field("payload_offset", payload_offset, Aligned(3, 6, 31));
    field("threads_x", threads[0], MinusOne(4, 0, 5));
    field("threads_y", threads[1], MinusOne(4, 8, 13));
    field("threads_z", threads[2], MinusOne(4, 16, 21));
    field("width", width, Bits(4, 30, 31));
    field("first_x", first_group[0], Dword(5));
    field("end_x", end_group[0], Dword(7));
    field("first_y", first_group[1], Dword(8));
    field("end_y", end_group[1], Dword(10));
    field("first_z", first_group[2], Dword(11));
    field("end_z", end_group[2], Dword(12));
    field("right_mask", right_mask, Dword(13));
    field("bottom_mask", bottom_mask, Dword(14));
  }
};

}  // namespace heddle::hw
