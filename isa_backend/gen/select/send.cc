#include "isa_backend/gen/select/send.h"

namespace heddle::gen::select {
namespace {

using hw::kRegisterBytes;
using lowering::Native;
using machine::Action;
using machine::Op;
using machine::Variable;

constexpr uint8_t kFewestLanes = 8;
// In the header of a typed message. The execution mask applies as well.
constexpr uint32_t kLaneMaskByte = 28;
constexpr uint32_t kAllLanes = 0xffff;

uint8_t RegistersOf(std::span<const Element> elements, uint8_t lanes) {
  uint32_t bytes = 0;
  for (const Element& element : elements) bytes += lanes * element.Bytes();
  return bytes / kRegisterBytes;
}

}  // namespace

Sender::Sender(const Context& context, const llvm::CallInst& call)
    : context_(context), call_(call), native_(*lowering::CalledNative(call)), access_(lowering::AccessOf(call)) {}

std::vector<Element> Sender::Data() const {
  std::vector<Element> elements;
  for (unsigned index = lowering::kFirstData; index < call_.arg_size(); ++index) {
    const bool is_narrow = access_.shape == lowering::Access::Shape::kBytes;
    elements.push_back({context_.values.LowBits(call_.getArgOperand(index), is_narrow ? access_.count * 8 : 32)});
    if (access_.element_bytes == 8) elements.back().high = Operand(++index);
  }
  return elements;
}

unsigned Sender::UsedDwords() const {
  unsigned count = 0;
  for (const llvm::User* user : call_.users()) {
    if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(user))
      count = std::max(count, part->getIndices().front() + 1);
  }
  return count;
}

Request Sender::NewRequest(Operation operation) const {
  return {.operation = operation, .write = native_ != Native::kLoad, .a64 = access_.a64, .surface = access_.surface};
}

// The two payloads of a message must not overlap, so the second may not be the variable that is `taken`.
Ref Sender::Payload(std::span<const Element> elements, const Request& request, bool is_scalar, const Ref& taken) const {
  const bool has_header = request.header && !taken.IsVariable();
  const std::optional<Ref> ready = machine::Builder::AsPayload(elements, request.lanes);
  if (ready && !has_header && !(taken.IsVariable() && ready->variable == taken.variable)) return *ready;
  const Ref payload = builder().Payload(elements, request.lanes, is_scalar, has_header);
  for (uint32_t lane = 0; has_header && lane < (is_scalar ? 1 : builder().width()); lane += request.lanes)
    builder().Move(payload.Lane(lane).As(Type::kD, kLaneMaskByte), Ref::Dword(kAllLanes));
  return payload;
}

std::vector<Ref> Sender::SendLanes(Request request, std::span<const Element> first, std::span<const Element> second,
                                   uint32_t results) {
  const bool is_scalar =
      llvm::all_of(call_.args(), [&](const llvm::Value* value) { return context_.values.IsScalar(value); });
  request.lanes = is_scalar ? kFewestLanes : std::min(request.lanes, builder().width());
  std::vector<Element> joined;
  if (!builder().generation().has_split_send) {
    llvm::append_range(joined, first);
    llvm::append_range(joined, std::exchange(second, {}));
    first = joined;
  }
  request.first_payload_registers = request.header + RegistersOf(first, request.lanes);
  request.second_payload_registers = RegistersOf(second, request.lanes);
  request.response_registers = results * request.lanes * request.element_bytes / kRegisterBytes;

  Op op = {.sources = {Payload(first, request, is_scalar)}, .request = request};
  if (!second.empty()) op.sources[1] = Payload(second, request, is_scalar, op.sources[0]);
  std::vector<Ref> dwords;
  if (results > 0) {
    const bool is_wide = request.element_bytes == 8;
    const Variable::Kind kind =
        results == 1 && !is_wide && !is_scalar ? Variable::Kind::kVector : Variable::Kind::kShared;
    for (const Ref& plane : builder().Planes(kind, is_wide ? Type::kUQ : Type::kD, results, request.lanes, is_scalar)) {
      dwords.push_back(plane.As(Type::kD));
      if (is_wide) dwords.push_back(plane.As(Type::kD, 4));
    }
    op.destination = dwords.front();
  }
  Send(op, is_scalar);
  return dwords;
}

void Sender::SendOnce(const Request& request, const Ref& payload, const Ref& second_payload, const Ref& response) {
  Send({.destination = response, .sources = {payload, second_payload}, .request = request}, true);
}

// A thread follows its fused partner with no lanes of its own, and a scalar message would still be sent. That is
// harmless only if it is a load that the partner makes too.
void Sender::Send(Op op, bool is_scalar) {
  op.action = Action::kSend;
  op.has_effects = native_ != Native::kLoad || access_.is_volatile;
  if (is_scalar && builder().generation().workarounds.fused_eus &&
      !context_.shapes.divergence().IsConvergent(call_.getParent()) &&
      (native_ != Native::kLoad || !context_.shapes.ShapeOf(&call_).IsUniform())) {
    op.flag = context_.flags.Take();
    builder().Append({.action = Action::kBallot, .flag = op.flag}, true);
    op.predicate = builder().width() == 32   ? Predicate::kAny32H
                   : builder().width() == 16 ? Predicate::kAny16H
                                             : Predicate::kAny8H;
  }
  builder().Append(op, is_scalar);
}

void Sender::Return(std::span<const Ref> dwords) const {
  for (const llvm::User* user : call_.users()) {
    if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(user))
      context_.values.Alias(part, dwords[part->getIndices().front()]);
  }
}

}  // namespace heddle::gen::select
