// One EU instruction as plain data, the same for every generation and for the compact and the full encoding.
//
// Align16 does not appear: the three-source instructions before Gen11 are given the regions and the execution size that
// mean the same, as in Intel's assembler. Fields that an opcode does not use keep their defaults.
#pragma once

#include <array>
#include <cstdint>

#include "isa_backend/gen/isa/operand.h"

namespace heddle::gen {

// clang-format off
enum class Opcode : uint8_t {
  kIllegal, kNop, kSync, kWait,
  // One source.
  kMov, kMovi, kNot, kBfrev, kFrc, kRndu, kRndd, kRnde, kRndz, kLzd, kFbh, kFbl, kCbit, kF32To16, kF16To32,
  // Two sources; math has one or two.
  kSel, kAnd, kOr, kXor, kShr, kShl, kAsr, kRor, kRol, kCmp, kCmpn, kBfi1, kAdd, kMul, kAvg, kMac, kMach, kAddc, kSubb,
  kSmov, kMath,
  // Three sources.
  kCsel, kBfe, kBfi2, kMad, kMadm, kLrp, kDp4a,
  // Flow.
  kJmpi, kBrd, kIf, kBrc, kElse, kEndif, kWhile, kBreak, kCont, kHalt, kCalla, kCall, kRet, kGoto, kJoin,
  // Messages. Gen12's send and sendc take two payloads, as sends and sendsc do before it.
  kSend, kSendc, kSends, kSendsc,
};

// The values of the enumerations below are the hardware's.

enum class MathFunction : uint8_t {
  kNone = 0, kInv = 1, kLog = 2, kExp = 3, kSqrt = 4, kRsqrt = 5, kSin = 6, kCos = 7, kFdiv = 9, kPow = 10,
  kIntDivide = 11,  // The quotient, then the remainder in the next register.
  kIntQuotient = 12, kIntRemainder = 13, kInvm = 14, kRsqrtm = 15,
};

enum class SyncFunction : uint8_t { kNop = 0, kAllRead = 2, kAllWrite = 3, kBarrier = 14, kHost = 15 };

enum class Condition : uint8_t {
  kNone = 0, kEqual = 1, kNotEqual = 2, kGreater = 3, kGreaterOrEqual = 4, kLess = 5, kLessOrEqual = 6, kOverflow = 8,
  kUnordered = 9,
};

enum class Predicate : uint8_t {
  kNone, kNormal, kAnyV, kAllV, kAny2H, kAll2H, kAny4H, kAll4H, kAny8H, kAll8H, kAny16H, kAll16H, kAny32H, kAll32H,
};

enum class SharedFunction : uint8_t {
  kNull = 0, kSampler = 2, kGateway = 3, kDataPort2 = 4, kRenderCache = 5, kUrb = 6, kThreadSpawner = 7, kMotionEstimation = 8,
  kConstantCache = 9, kDataPort0 = 10, kPixelInterpolator = 11, kDataPort1 = 12, kCheckAndRefine = 13,
};
// clang-format on

// What a Gen12 instruction waits for, and the token that it takes.
struct Scoreboard {
  enum class Use : uint8_t {
    kNone,
    kSet,              // Only send and math, which complete out of order.
    kWaitDestination,  // Until the token's owner has written its result.
    kWaitSource,       // Until it has read its sources.
  };

  static constexpr uint8_t kMaxDistance = 7;

  uint8_t distance = 0;  // Wait for the in-order instruction this far back, and all before it.
  Use use = Use::kNone;
  uint8_t token = 0;

  bool operator==(const Scoreboard&) const = default;
};

// The payloads are sources[0] and sources[1], which is null if there is only one.
struct Message {
  SharedFunction function = SharedFunction::kNull;
  uint32_t descriptor = 0;
  // Bits 5:0, where older generations keep the shared function and end of thread, are zero.
  uint32_t extended_descriptor = 0;
  bool descriptor_in_register = false;           // In a0.0.
  bool extended_descriptor_in_register = false;  // In the dword of a0 that `extended_subregister` counts.
  uint8_t extended_subregister = 0;
  bool end_of_thread = false;

  // The lengths that the descriptors give, unless they are in a register.
  uint32_t PayloadRegisters() const { return descriptor >> 25 & 15; }
  uint32_t ResponseRegisters() const { return descriptor >> 20 & 31; }
  uint32_t SecondPayloadRegisters() const { return extended_descriptor >> 6 & 31; }

  bool operator==(const Message&) const = default;
};

inline constexpr uint32_t kInstructionBytes = 16;
inline constexpr uint32_t kCompactInstructionBytes = 8;

struct Instruction {
  Opcode opcode = Opcode::kIllegal;
  MathFunction math = MathFunction::kNone;
  SyncFunction sync = SyncFunction::kNop;

  uint8_t execution_size = 1;
  uint8_t channel_offset = 0;  // The first bit of the execution mask and of the flag, a multiple of 4.
  bool no_mask = false;

  Predicate predicate = Predicate::kNone;
  bool invert_predicate = false;
  Condition condition = Condition::kNone;
  uint8_t flag = 0;  // Of the predicate and the condition, in words: f0.0, f0.1, f1.0, f1.1.
  bool saturate = false;

  Operand destination;
  std::array<Operand, 3> sources;

  // Branch targets in bytes from the start of this instruction, for jmpi too; calla's is absolute. Where the target
  // is in a register, sources[0] names it.
  int32_t jip = 0;
  int32_t uip = 0;
  bool branch_control = false;

  Message message;
  Scoreboard scoreboard;

  bool write_accumulator = false;
  bool atomic = false;
  bool switch_thread = false;
  bool no_dependency_check = false;
  bool no_dependency_clear = false;
  bool no_source_dependency = false;  // Gen9 sends.
  bool serialize = false;             // Gen12 sends: fused EUs send one after the other.
  bool breakpoint = false;
  bool compacted = false;

  uint32_t Bytes() const { return compacted ? kCompactInstructionBytes : kInstructionBytes; }
  bool operator==(const Instruction&) const = default;
};

}  // namespace heddle::gen
