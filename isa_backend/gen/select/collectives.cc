// Reductions and scans, in which parts of one register are combined with others whatever the execution mask.
#include <bit>
#include <limits>

#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/select/context.h"
#include "isa_backend/ir/primitives.h"

namespace heddle::gen::select {
namespace {

using lowering::Native;

// As bif_library/sub_group_gen.cl numbers them.
enum Combination : uint8_t { kSum = 0, kLeast = 2, kGreatest = 3 };
constexpr Type kTypes[] = {Type::kD, Type::kUD, Type::kF};
constexpr unsigned kTypeStep = 8;

class Collective {
 public:
  Collective(const Context& context, const llvm::Instruction& call)
      : builder_(context.builder),
        combination_(static_cast<Combination>(ir::LiteralOperand(call) % kTypeStep)),
        lanes_(builder_.Share(builder_.Temporary(kTypes[ir::LiteralOperand(call) / kTypeStep], false))) {
    const std::optional<Extent>& group = context.grid.local_size;
    if (!group || Volume(*group) % builder_.width() != 0 || !context.shapes.divergence().IsConvergent(call.getParent()))
      builder_.Move(lanes_, Ref::Constant(lanes_.type, Identity())).no_mask = true;
    builder_.Move(lanes_, context.values.Plain(call.getOperand(1)).As(lanes_.type));
  }

  Ref Reduce() {
    for (uint32_t half = builder_.width() / 2; half > 0; half /= 2) Combine(Every(1, 0), Every(1, half), half);
    return lanes_;
  }

  // The upper half of each pair, each four and so on takes in the last lane of the lower half.
  Ref Scan() {
    const uint32_t width = builder_.width();
    Combine(Every(2, 1), Every(2, 0), width / 2);
    for (const uint32_t lane : {2, 3}) Combine(Every(4, lane), Every(4, 1), width / 4);
    for (uint32_t half = 4; half < width; half *= 2) {
      for (uint32_t first = half; first < width; first += 2 * half)
        Combine(Every(1, first), lanes_.Lane(first - 1), half);
    }
    return lanes_;
  }

 private:
  // A sum starts from the zero that changes no other.
  uint32_t Identity() const {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    if (lanes_.type == Type::kF)
      return std::bit_cast<uint32_t>(combination_ == kSum ? -0.0F : combination_ == kLeast ? kInfinity : -kInfinity);
    const uint32_t greatest = lanes_.type == Type::kD ? INT32_MAX : UINT32_MAX;
    return combination_ == kSum ? 0 : combination_ == kLeast ? greatest : ~greatest;
  }

  Ref Every(uint32_t step, uint32_t first) const {
    Ref ref = lanes_.As(lanes_.type, first * lanes_.pitch);
    ref.pitch *= step;
    ref.run_bytes *= step;
    return ref;
  }

  void Combine(const Ref& updated, const Ref& other, uint32_t channels) {
    machine::Op& op = builder_.Compute(combination_ == kSum ? Opcode::kAdd : Opcode::kSel, updated, updated, other);
    if (combination_ != kSum) op.condition = combination_ == kLeast ? Condition::kLess : Condition::kGreaterOrEqual;
    op.channels = channels;
    op.no_mask = true;
  }

  machine::Builder& builder_;
  Combination combination_;
  Ref lanes_;
};

}  // namespace

bool SelectCollective(const Context& context, const llvm::Instruction& instruction) {
  const std::optional<Native> native = lowering::CalledNative(instruction);
  if (native != Native::kReduce && native != Native::kScan) return false;
  Collective collective(context, instruction);
  const Ref result = native == Native::kReduce ? collective.Reduce() : collective.Scan();
  // Lanes that have left a loop must keep what they had.
  if (native == Native::kReduce || context.shapes.divergence().IsConvergent(instruction.getParent())) {
    context.values.Alias(&instruction, result);
  } else {
    context.builder.Move(context.values.Define(&instruction), result.As(Type::kD));
  }
  return true;
}

}  // namespace heddle::gen::select
