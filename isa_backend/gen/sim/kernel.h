#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"
#include "isa_backend/gen/sim/action.h"

namespace heddle::gen::sim {

// One instruction, ready to run.
struct Step {
  std::unique_ptr<Action> action;
  uint32_t channels = 0;  // One bit for each.
  uint8_t channel_offset = 0;
  bool no_mask = false;
  Predicate predicate = Predicate::kNone;
  bool invert_predicate = false;
  bool predicate_selects = false;  // It picks a source, and disables no channel.
  uint8_t flag = 0;
  uint8_t cycles = 0;
  bool uses_live_register = false;  // Reads ce0, ip or tm0, or writes cr0.

  bool depends_on_address_register = false;
  Pipe pipe = Pipe::kNone;
  Scoreboard scoreboard;
  Accesses accesses;
};

// Machine code, decoded once. An instruction that is illegal or not modelled becomes a step that fails.
class Kernel {
 public:
  // `code` runs from the entry point, which is `heap_offset` into the instruction heap, to the end of what is mapped.
  Kernel(const hw::Generation& generation, std::span<const std::byte> code, int64_t heap_offset);

  // Whether the same arguments would give this kernel again.
  bool Matches(std::span<const std::byte> code, int64_t heap_offset) const;

  const hw::Generation& generation() const { return generation_; }
  int64_t heap_offset() const { return heap_offset_; }
  // If so, no path through the code can lack a wait for an in-order instruction.
  bool has_safe_pipeline() const { return has_safe_pipeline_; }
  std::span<const Step> steps() const { return steps_; }

  const Instruction& InstructionOf(uint32_t step) const { return instructions_[step]; }
  int64_t OffsetOf(uint32_t step) const { return offsets_[step]; }
  absl::StatusOr<uint32_t> StepAt(int64_t offset) const;

  // The offset and the assembly text.
  std::string Describe(uint32_t step) const;

 private:
  std::vector<absl::Status> DecodeReachable(std::span<const std::byte> code);
  ActionOr Compile(uint32_t index) const;
  bool ProvePipelineSafe() const;

  const hw::Generation& generation_;
  int64_t heap_offset_;
  std::vector<std::byte> code_;
  // These end with an illegal instruction, for a thread that runs off the end.
  std::vector<Instruction> instructions_;
  std::vector<uint32_t> offsets_;
  std::vector<Step> steps_;
  bool has_safe_pipeline_ = false;
};

bool HasTargetInRegister(const Instruction& instruction);

}  // namespace heddle::gen::sim
