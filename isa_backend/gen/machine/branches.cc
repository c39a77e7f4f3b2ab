// The hardware parks lanes with goto and takes them up again with join.
//
// Gen7 has only structured flow, so there a word holds the block that each lane waits for. A block that some lanes
// may have to skip is the body of an `if` on that word, and a loop's back edge is a `while` on it.
#include "isa_backend/gen/machine/branches.h"

#include <algorithm>

#include "isa_backend/gen/machine/expand.h"
#include "isa_backend/gen/machine/flow.h"

namespace heddle::gen::machine {
namespace {

// `join` is where the thread goes on if that leaves it no lanes.
void AppendBranch(const Program& program, uint32_t block, uint32_t target, std::optional<bool> invert,
                  std::optional<uint32_t> join, Lines& lines) {
  const Exit& exit = program.blocks[block].exit;
  Line line = {.instruction = {.opcode = Opcode::kJmpi, .no_mask = true}, .jip = target};
  if (exit.is_masked) {
    line = {
        .instruction = {.opcode = Opcode::kGoto, .execution_size = program.width, .branch_control = target <= block},
        .jip = target <= block ? std::nullopt : join,
        .uip = target};
  }
  // Such a goto takes the lanes whose predicate is false, so it always needs one.
  const bool jumps_on_false = exit.is_masked && target > block && !program.generation->goto_jumps_on_true;
  if (jumps_on_false && !invert) lines.push_back({ClearFlag(program, exit.flag)});
  if (jumps_on_false || invert) {
    line.instruction.predicate = Predicate::kNormal;
    line.instruction.invert_predicate = invert && *invert != jumps_on_false;
    line.instruction.flag = exit.flag;
  }
  lines.push_back(line);
}

void AppendExit(const Program& program, uint32_t block, std::optional<uint32_t> join, Lines& lines) {
  const Exit& exit = program.blocks[block].exit;
  uint32_t rest = exit.targets.front();
  if (exit.targets.size() == 2) {
    const bool swap = exit.targets[0] == block + 1;
    AppendBranch(program, block, exit.targets[swap], exit.invert != swap, join, lines);
    rest = exit.targets[!swap];
  }
  if (rest != block + 1) AppendBranch(program, block, rest, std::nullopt, join, lines);
}

void AddGotos(const Program& program, Code& code) {
  const std::vector<std::optional<uint32_t>> joins = NextJoins(program);
  for (uint32_t block = 0; block < code.size(); ++block) {
    Lines& lines = code[block];
    if (block > 0 && joins[block - 1] == block) {
      lines.insert(lines.begin(), Line{.instruction = {.opcode = Opcode::kJoin, .execution_size = program.width},
                                       .jip = joins[block]});
    }
    if (!program.blocks[block].exit.targets.empty()) AppendExit(program, block, joins[block], lines);
  }
}

// Each block becomes two parts of the code, so that its `if` can name the second.
class StructuredFlow {
 public:
  explicit StructuredFlow(const Program& program) : program_(program), is_partial_(FindPartialBlocks(program)) {}

  Code Link(Code bodies) const {
    Code code;
    for (uint32_t block = 0; block < bodies.size(); ++block) {
      Lines& body = bodies[block];
      Lines tail;
      Leave(block, body, tail);
      for (Line& line : body) {
        if (line.jip) *line.jip *= 2;
      }
      if (is_partial_[block] && !body.empty()) {
        const uint32_t end = 2 * block + 1;
        Lines guard = IfDue(block, {.instruction = {.opcode = Opcode::kIf}, .jip = end, .uip = end});
        body.insert(body.begin(), guard.begin(), guard.end());
        tail.insert(tail.begin(), Line{{.opcode = Opcode::kEndif, .execution_size = program_.width}});
      }
      code.push_back(std::move(body));
      code.push_back(std::move(tail));
    }
    return code;
  }

 private:
  // Appends the instruction for each register of the lanes' words, which `operand` then names.
  void ForEachRegister(Instruction& instruction, Operand& operand, Lines& lines) const {
    instruction.execution_size = std::min(program_.width, kWidestRun);
    for (uint8_t first = 0; first < program_.width; first += kWidestRun) {
      instruction.channel_offset = first;
      operand.number = kAwaitedBlocksRegister + first / kWidestRun;
      lines.push_back({instruction});
    }
  }

  // For the active lanes, or those that take the first way out of `exit`.
  void Await(uint32_t block, Lines& lines, const Exit* exit = nullptr) const {
    Instruction move = {.opcode = Opcode::kMov,
                        .destination = GeneralRegister(0, 0, Type::kUW, DestinationRegion(1)),
                        .sources = {Immediate(Type::kUW, block)}};
    if (exit) {
      move.predicate = Predicate::kNormal;
      move.invert_predicate = exit->invert;
      move.flag = exit->flag;
    }
    ForEachRegister(move, move.destination, lines);
  }

  // The branch, with a predicate for the lanes that wait for nothing after `block`.
  Lines IfDue(uint32_t block, Line branch) const {
    Instruction test = {.opcode = Opcode::kCmp,
                        .condition = Condition::kLessOrEqual,
                        .destination = {.type = Type::kUW, .region = DestinationRegion(1)},
                        .sources = {GeneralRegister(0, 0, Type::kUW, {8, 8, 1}), Immediate(Type::kUW, block)},
                        .switch_thread = program_.generation->workarounds.null_compare_switches};
    Lines lines;
    ForEachRegister(test, test.sources[0], lines);
    branch.instruction.execution_size = program_.width;
    branch.instruction.predicate = Predicate::kNormal;
    lines.push_back(branch);
    return lines;
  }

  void Leave(uint32_t block, Lines& body, Lines& tail) const {
    const Exit& exit = program_.blocks[block].exit;
    if (exit.targets.empty()) return;
    if (!exit.is_masked) {
      if (!is_partial_[block] &&
          std::ranges::any_of(exit.targets, [&](uint32_t target) { return is_partial_[target]; }))
        Await(0, body);
      return AppendExit(program_, block, std::nullopt, body);
    }
    Await(exit.targets.back(), body);
    if (exit.targets.size() == 2) Await(exit.targets.front(), body, &exit);
    if (const uint32_t first = std::ranges::min(exit.targets); first <= block)
      tail = IfDue(block, {.instruction = {.opcode = Opcode::kWhile}, .jip = 2 * first});
  }

  const Program& program_;
  std::vector<bool> is_partial_;
};

}  // namespace

Code AddBranches(const Program& program, Code bodies) {
  if (!program.generation->has_goto) return StructuredFlow(program).Link(std::move(bodies));
  AddGotos(program, bodies);
  return bodies;
}

}  // namespace heddle::gen::machine
