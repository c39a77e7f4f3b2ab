#include "isa_backend/gen/machine/validate.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "isa_backend/gen/machine/flow.h"
#include "isa_backend/gen/machine/liveness.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::machine {
namespace {

using hw::kRegisterBytes;
using VariableSet = absl::flat_hash_set<uint32_t>;

constexpr uint32_t kFlagWords = 4;
constexpr uint32_t kFileBytes = hw::kRegisterCount * kRegisterBytes;

template <typename... Arguments>
absl::Status Fault(const absl::FormatSpec<Arguments...>& format, const Arguments&... arguments) {
  return absl::InternalError(absl::StrFormat(format, arguments...));
}

absl::Status After(std::string_view stage, const absl::Status& status) {
  return status.ok() ? status : Fault("invalid machine IR after %s: %s", stage, status.message());
}

absl::Status CheckEdges(const Program& program, uint32_t block, std::span<const Loop* const> loops) {
  const std::vector<uint32_t>& targets = program.blocks[block].exit.targets;
  if (targets.size() > 2 || targets.empty() != (block + 1 == program.blocks.size()))
    return Fault("block %d has %d targets", block, targets.size());
  for (const uint32_t target : targets) {
    if (target >= program.blocks.size()) return Fault("block %d branches out of the program", block);
    const auto is_closed = [&](const Loop* loop) { return loop->first == target && loop->last == block; };
    if (target <= block && std::ranges::none_of(loops, is_closed))
      return Fault("block %d branches back, but ends no such loop", block);
  }
  return absl::OkStatus();
}

absl::Status CheckFlow(const Program& program) {
  if (program.blocks.empty()) return Fault("there are no blocks");
  for (const Loop& loop : program.loops) {
    if (loop.first > loop.last || loop.last + 1 >= program.blocks.size())
      return Fault("no loop can span blocks %d to %d", loop.first, loop.last);
  }
  const std::vector<std::vector<const Loop*>> loops = LoopsAround(program);
  for (uint32_t block = 0; block < program.blocks.size(); ++block)
    RETURN_IF_ERROR(CheckEdges(program, block, loops[block]));
  const std::vector<std::optional<uint32_t>> joins = NextJoins(program);
  for (uint32_t block = 0; block + 1 < program.blocks.size(); ++block) {
    const Exit& exit = program.blocks[block].exit;
    if (!exit.is_masked && joins[block] && std::ranges::max(exit.targets) > *joins[block])
      return Fault("block %d jumps over the lanes that wait at block %d", block, *joins[block]);
  }
  return absl::OkStatus();
}

// The end of the bytes that `op` touches. `registers` is the operand's length in one message, if `op` sends any.
uint32_t EndOf(const Program& program, const Op& op, const Ref& ref, uint32_t registers) {
  if (op.action == Action::kSend)
    return ref.OffsetOf(op.channels - std::min(op.channels, op.request.lanes)) + registers * kRegisterBytes;
  const bool crosses_lanes = op.action == Action::kShuffle || op.action == Action::kBallot;
  return ref.OffsetOf((crosses_lanes ? program.width : op.channels) - 1) + SizeOf(ref.type);
}

absl::Status CheckOperands(const Program& program, const Op& op) {
  if (op.channels == 0 || op.channels > program.width) return Fault("an operation has %d channels", op.channels);
  const std::pair<const Ref&, uint32_t> operands[] = {{op.destination, op.request.response_registers},
                                                      {op.sources[0], op.request.first_payload_registers},
                                                      {op.sources[1], op.request.second_payload_registers},
                                                      {op.sources[2], 0}};
  for (const auto& [ref, registers] : operands) {
    if (!ref.IsVariable()) continue;
    if (ref.variable >= program.variables.size()) return Fault("there is no variable %d", ref.variable);
    if (EndOf(program, op, ref, registers) > program.variables[ref.variable].bytes)
      return Fault("an operand ends past variable %d", ref.variable);
  }
  return absl::OkStatus();
}

absl::Status CheckFlags(const Program& program, const Block& block) {
  absl::flat_hash_set<uint8_t> written;
  for (const Op& op : block.ops) {
    if (op.ReadsFlag() && !written.contains(op.flag)) return Fault("flag %d is read before it is written", op.flag);
    if (!op.WritesFlag()) continue;
    if (op.flag >= kFlagWords || (program.width > kWidestRun && op.flag % 2 != 0))
      return Fault("there is no flag %d for %d lanes", op.flag, program.width);
    written.insert(op.flag);
  }
  if (block.exit.targets.size() == 2 && !written.contains(block.exit.flag))
    return Fault("flag %d decides a branch before it is written", block.exit.flag);
  return absl::OkStatus();
}

// Returns what is live where.
absl::StatusOr<Liveness> CheckProgram(const Program& program) {
  RETURN_IF_ERROR(CheckFlow(program));
  for (const Block& block : program.blocks) {
    for (const Op& op : block.ops) RETURN_IF_ERROR(CheckOperands(program, op));
    RETURN_IF_ERROR(CheckFlags(program, block));
  }
  Liveness liveness(program, Liveness::ScalarPaths::kOfLanes, [](uint32_t) { return true; });
  for (const uint32_t variable : liveness.Into(0)) {
    if (!program.variables[variable].is_input) return Fault("variable %d is read before it is written", variable);
  }
  return liveness;
}

// Walks each block backwards, with the live variable that owns each dword of the registers.
class RegisterChecker {
 public:
  RegisterChecker(const Program& program, const Liveness& liveness)
      : program_(program), liveness_(liveness), pieces_(program.variables.size()), parkings_(program.blocks.size()) {
    const std::vector<std::vector<const Loop*>> loops = LoopsAround(program);
    for (uint32_t block = 0; block < program.blocks.size(); ++block) {
      CountPieces(program.blocks[block]);
      if (program.blocks[block].exit.is_masked) AddParkings(block, loops[block]);
    }
  }

  absl::Status Run() {
    std::map<uint32_t, uint32_t> waiting;
    for (uint32_t block = 0; block < program_.blocks.size() && status_.ok(); ++block) {
      waiting.insert(parkings_[block].begin(), parkings_[block].end());
      waiting.erase(block);
      kept_ = {Program::kHeader};
      for (const auto& [target, branch] : waiting) {
        for (const uint32_t variable : liveness_.Into(target)) {
          if (branch < block || program_.variables[variable].kind != Variable::Kind::kScalar) kept_.insert(variable);
        }
      }
      Walk(program_.blocks[block]);
    }
    return status_;
  }

 private:
  void CountPieces(const Block& block) {
    for (const Op& op : block.ops) {
      const Ref& written = op.destination;
      if (written.IsVariable() && program_.variables[written.variable].kind == Variable::Kind::kPayload)
        ++pieces_[written.variable];
    }
  }

  // Lanes that leave a divergent loop wait during all of its later iterations.
  void AddParkings(uint32_t branch, std::span<const Loop* const> loops) {
    for (const uint32_t target : program_.blocks[branch].exit.targets) {
      if (target <= branch) continue;
      uint32_t start = branch + 1;
      for (const Loop* loop : loops) {
        if (loop->is_divergent && target > loop->last) start = loop->first;
      }
      parkings_[start].emplace_back(target, branch);
    }
  }

  void Walk(const Block& block) {
    std::ranges::fill(owners_, std::nullopt);
    for (const uint32_t variable : kept_) Claim(variable);
    for (const uint32_t target : block.exit.targets) {
      for (const uint32_t variable : liveness_.Into(target)) Claim(variable);
    }
    for (const Op& op : std::views::reverse(block.ops)) {
      if (op.destination.IsVariable()) StepOverWrite(op);
      op.ForEachRead([&](const Ref& source) { Claim(source.variable); });
    }
  }

  void StepOverWrite(const Op& op) {
    const uint32_t written = op.destination.variable;
    Claim(written);
    op.ForEachRead([&](const Ref& source) {
      if (!op.ReadsInPlace(source)) Claim(source.variable);
    });
    if (pieces_[written] > 0) --pieces_[written];
    if (pieces_[written] == 0 && !kept_.contains(written)) std::ranges::fill(OwnersOf(written), std::nullopt);
  }

  void Claim(uint32_t variable) {
    for (std::optional<uint32_t>& owner : OwnersOf(variable)) {
      if (owner && owner != variable && status_.ok())
        status_ = Fault("live variables %d and %d share a register", *owner, variable);
      owner = variable;
    }
  }

  std::span<std::optional<uint32_t>> OwnersOf(uint32_t index) {
    const Variable& variable = program_.variables[index];
    if (!variable.address || *variable.address + variable.bytes > kFileBytes ||
        (!variable.is_input && *variable.address % variable.alignment != 0)) {
      status_.Update(Fault("variable %d has no proper address", index));
      return {};
    }
    return std::span(owners_).subspan(*variable.address / 4, variable.bytes / 4);
  }

  const Program& program_;
  const Liveness& liveness_;
  std::vector<uint32_t> pieces_;  // Of each payload, the writes that the walk has yet to pass.
  // By the block from which lanes may be parked: where they wait, and the block that sent them there.
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>> parkings_;
  VariableSet kept_;  // Live throughout the current block: the header, and what parked lanes will need.
  std::array<std::optional<uint32_t>, kFileBytes / 4> owners_;
  absl::Status status_;
};

}  // namespace

absl::Status ValidateProgram(const Program& program, std::string_view stage) {
  return After(stage, CheckProgram(program).status());
}

absl::Status ValidateAllocation(const Program& program) {
  const absl::StatusOr<Liveness> liveness = CheckProgram(program);
  return After("allocation", liveness.ok() ? RegisterChecker(program, *liveness).Run() : liveness.status());
}

}  // namespace heddle::gen::machine
