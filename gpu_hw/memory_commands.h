// The commands of the memory interface, which steer a batch and move values between registers and memory.
#pragma once

#include <cstdint>
#include <string_view>

#include "gpu_hw/field.h"

namespace heddle::hw {

// Registers of the render engine, by offset. A counter takes two dwords.
inline constexpr uint32_t kTimestampRegister = 0x2358;
inline constexpr uint32_t kContextTimestampRegister = 0x23a8;
inline constexpr uint32_t kGeneralPurposeRegisters = 0x2600;  // Sixteen, of two dwords.
inline constexpr uint32_t kL3QueueControlRegister = 0xb118;
inline constexpr uint32_t kTimestampBits = 36;

struct Noop {
  static constexpr std::string_view kName = "MI_NOOP";
  static constexpr Header kHeader = {0};
  static constexpr uint32_t kDwords = 1;

  void Fields(const Generation&, auto&&) {}
};

struct ArbitrationCheck {
  static constexpr std::string_view kName = "MI_ARB_CHECK";
  static constexpr Header kHeader = {0x05 << 23};
  static constexpr uint32_t kDwords = 1;

  void Fields(const Generation&, auto&&) {}
};

struct BatchBufferEnd {
  static constexpr std::string_view kName = "MI_BATCH_BUFFER_END";
  static constexpr Header kHeader = {0x0a << 23};
  static constexpr uint32_t kDwords = 1;

  void Fields(const Generation&, auto&&) {}
};

struct BatchBufferStart {
  static constexpr std::string_view kName = "MI_BATCH_BUFFER_START";
  static constexpr Header kHeader = {0x31 << 23};
  static constexpr uint32_t Dwords(const Generation& generation) { return HasWideAddresses(generation) ? 3 : 2; }

  uint64_t address = 0;
  bool second_level = false;  // A call: the batch's end returns here.
  bool predicated = false;
  bool per_process = true;

  void Fields(const Generation& generation, auto&& field) {
    field("per_process", per_process, Bit(0, 8));
    field("predicated", predicated, Bit(0, 15));
    field("second_level", second_level, Bit(0, 22));
    field("address", address, Address(generation, 1, 2));
  }
};

// Further pairs of offset and value may follow.
struct LoadRegisterImmediate {
  static constexpr std::string_view kName = "MI_LOAD_REGISTER_IMM";
  static constexpr Header kHeader = {0x22 << 23};
  static constexpr uint32_t kDwords = 3;

  uint32_t offset = 0;
  uint32_t value = 0;

  void Fields(const Generation&, auto&& field) {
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

  void Fields(const Generation&, auto&& field) {
    field("from", from, Aligned(1, 2, 22));
    field("to", to, Aligned(2, 2, 22));
  }
};

// Any number of MathInstructions follow the header.
struct Math {
  static constexpr std::string_view kName = "MI_MATH";
  static constexpr Header kHeader = {0x1a << 23};
  static constexpr uint32_t kDwords = 2;

  void Fields(const Generation&, auto&&) {}
};

struct MathInstruction {
  enum class Operation : uint16_t { kLoad = 0x080, kAnd = 0x102, kOr = 0x103, kStore = 0x180 };
  // An operand is a general-purpose register's number, or one of the ALU's own registers.
  static constexpr uint16_t kGeneralRegisters = 16, kA = 0x20, kB = 0x21, kResult = 0x31;

  Operation operation = Operation::kLoad;
  uint16_t to = 0;
  uint16_t from = 0;

  void Fields(const Generation&, auto&& field) {
    field("from", from, Bits(0, 0, 9));
    field("to", to, Bits(0, 10, 19));
    field("operation", operation, Bits(0, 20, 31));
  }
};

struct StoreRegisterMemory {
  static constexpr std::string_view kName = "MI_STORE_REGISTER_MEM";
  static constexpr Header kHeader = {0x24 << 23};
  static constexpr uint32_t Dwords(const Generation& generation) { return HasWideAddresses(generation) ? 4 : 3; }

  uint32_t offset = 0;
  uint64_t address = 0;
  bool predicated = false;

  void Fields(const Generation& generation, auto&& field) {
    field("predicated", predicated, Bit(0, 21));
    field("offset", offset, Aligned(1, 2, 22));
    field("address", address, Address(generation, 2, 2));
  }
};

struct LoadRegisterMemory {
  static constexpr std::string_view kName = "MI_LOAD_REGISTER_MEM";
  static constexpr Header kHeader = {0x29 << 23};
  static constexpr uint32_t Dwords(const Generation& generation) { return HasWideAddresses(generation) ? 4 : 3; }

  uint32_t offset = 0;
  uint64_t address = 0;

  void Fields(const Generation& generation, auto&& field) {
    field("offset", offset, Aligned(1, 2, 22));
    field("address", address, Address(generation, 2, 2));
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

  void Fields(const Generation& generation, auto&& field) {
    field("comparison", comparison, Bits(0, 12, 14));
    field("value", value, Dword(1));
    field("address", address, Address(generation, 2, 2));
  }
};

}  // namespace heddle::hw
