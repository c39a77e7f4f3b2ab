#include <algorithm>

#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/select/context.h"
#include "isa_backend/ir/primitives.h"

namespace heddle::gen::select {
namespace {

using hw::kRegisterBytes;
using lowering::Access;
using lowering::Native;
using machine::Action;
using machine::Op;
using machine::Variable;
using Shape = Access::Shape;

constexpr uint8_t kFewestLanes = 8;
constexpr uint32_t kLocalFence = 1;
constexpr uint32_t kGlobalAndImageFences = 6;

Ref Registers(machine::Builder& builder, Variable::Kind kind, uint32_t bytes) {
  return {.kind = Ref::Kind::kVariable,
          .type = Type::kD,
          .variable = builder.program().Add(machine::Program::Shaped(kind, bytes))};
}

class AccessSelector {
 public:
  AccessSelector(const Context& context, const llvm::CallInst& call, Native native)
      : context_(context), builder_(context.builder), call_(call), native_(native), access_(lowering::AccessOf(call)) {
    op_.action = Action::kSend;
    op_.has_effects = native != Native::kLoad || access_.is_volatile;
    op_.request = {.write = native != Native::kLoad, .a64 = access_.a64, .surface = access_.surface};
    for (const llvm::Value* value : llvm::drop_begin(call.args(), lowering::kFirstData))
      data_.push_back(context.values.Plain(value));
  }

  void Run() {
    const bool is_block = access_.shape == Shape::kBlock || access_.shape == Shape::kRow;
    const bool is_scalar = is_block || llvm::all_of(call_.args(), [&](const llvm::Value* value) {
                             return context_.values.IsScalar(value);
                           });
    const std::vector<Ref> results = is_block ? Block() : Scattered(is_scalar);
    if (is_scalar && NeedsActiveLane()) RequireActiveLane();
    builder_.Append(op_, is_scalar);

    if (native_ == Native::kAtomic && !results.empty()) context_.values.Alias(&call_, results.front());
    if (native_ != Native::kLoad) return;
    for (const llvm::User* user : call_.users()) {
      if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(user))
        context_.values.Alias(part, results[part->getIndices().front()]);
    }
  }

 private:
  Ref Operand(unsigned index) const { return context_.values.Plain(call_.getArgOperand(index)); }

  // A thread follows its fused partner with no lanes of its own, and a scalar message would still be sent. That is
  // harmless if it is a load that the partner makes too, or one that the hardware checks against a surface's size.
  bool NeedsActiveLane() const {
    if (!builder_.generation().workarounds.fused_eus || context_.shapes.divergence().IsConvergent(call_.getParent()))
      return false;
    return native_ != Native::kLoad || !context_.shapes.ShapeOf(&call_).IsUniform();
  }

  void RequireActiveLane() {
    op_.flag = context_.flags.Take();
    builder_.Append({.action = Action::kBallot, .flag = op_.flag}, true);
    op_.predicate = builder_.width() == 32   ? Predicate::kAny32H
                    : builder_.width() == 16 ? Predicate::kAny16H
                                             : Predicate::kAny8H;
  }

  Ref Addresses(uint8_t lanes, bool is_scalar) {
    const Ref low = Operand(lowering::kAddressLow);
    if (!access_.a64) return builder_.Payload({&low, 1}, lanes, is_scalar);
    const Ref addresses = builder_.Planes(Variable::Kind::kPayload, Type::kUQ, 1, lanes, is_scalar).front();
    builder_.Move(addresses.As(Type::kD), low);
    builder_.Move(addresses.As(Type::kD, 4), Operand(lowering::kAddressHigh));
    return addresses;
  }

  // An address for each lane.
  std::vector<Ref> Scattered(bool is_scalar) {
    Request& request = op_.request;
    const bool is_narrow = is_scalar || (native_ == Native::kAtomic && access_.a64);
    request.lanes = is_narrow ? kFewestLanes : std::min(builder_.width(), machine::kWidestRun);
    uint32_t results = native_ == Native::kLoad;
    if (native_ == Native::kAtomic) {
      request.operation = Operation::kAtomic;
      request.atomic = access_.atomic;
      results = request.respond = !call_.use_empty();
    } else if (access_.shape == Shape::kBytes) {
      request.operation = Operation::kScatteredBytes;
      request.elements = access_.count;
    } else {
      request.operation = Operation::kUntyped;
      request.disabled_components = 0xf << access_.count & 0xf;
      results *= access_.count;
    }
    const uint32_t plane_registers = request.lanes * 4 / kRegisterBytes;
    request.first_payload_registers = plane_registers * (access_.a64 ? 2 : 1);
    request.second_payload_registers = plane_registers * data_.size();
    request.response_registers = plane_registers * results;

    op_.sources[0] = Addresses(request.lanes, is_scalar);
    if (!data_.empty()) op_.sources[1] = builder_.Payload(data_, request.lanes, is_scalar);
    if (results == 0) return {};
    const Variable::Kind kind = results == 1 && !is_scalar ? Variable::Kind::kVector : Variable::Kind::kShared;
    std::vector<Ref> planes = builder_.Planes(kind, Type::kD, results, request.lanes, is_scalar);
    op_.destination = planes.front();
    return planes;
  }

  // One address, in a header.
  std::vector<Ref> Block() {
    const bool is_row = access_.shape == Shape::kRow;
    Request& request = op_.request;
    request.operation = request.write ? Operation::kBlock : Operation::kUnalignedBlock;
    request.header = true;
    request.first_payload_registers = 1;
    request.block_bytes = (is_row ? builder_.width() : access_.count) * 4;
    (request.write ? request.second_payload_registers : request.response_registers) =
        std::max(request.block_bytes / kRegisterBytes, 1u);

    const Ref header = op_.sources[0] = Registers(builder_, Variable::Kind::kPayload, kRegisterBytes);
    const Ref low = Operand(lowering::kAddressLow);
    if (access_.a64) {
      builder_.Move(header, low);
      builder_.Move(header.As(Type::kD, 4), Operand(lowering::kAddressHigh));
    } else if (request.write) {
      builder_.Compute(Opcode::kShr, header.As(Type::kUD, 8), low.As(Type::kUD), Ref::Dword(4));
    } else {
      builder_.Move(header.As(Type::kD, 8), low);
    }

    if (request.write) {
      op_.sources[1] = Contiguous(data_.front());
      return {};
    }
    if (is_row) return {op_.destination = builder_.Share(builder_.Temporary(Type::kD, false))};
    op_.destination = Registers(builder_, Variable::Kind::kShared, request.block_bytes);
    std::vector<Ref> dwords;
    for (uint32_t byte = 0; byte < request.block_bytes; byte += 4) dwords.push_back(op_.destination.As(Type::kD, byte));
    return dwords;
  }

  Ref Contiguous(const Ref& value) {
    if (!value.IsScalar() && builder_.program().IsWhole(value)) return value;
    const Ref copy = builder_.Temporary(Type::kD, false);
    builder_.Move(copy, value.As(Type::kD));
    return copy;
  }

  const Context& context_;
  machine::Builder& builder_;
  const llvm::CallInst& call_;
  Native native_;
  Access access_;
  std::vector<Ref> data_;
  Op op_;
};

// A fence has taken effect once its response has come.
void Fence(machine::Builder& builder, uint8_t surface) {
  const Ref response = Registers(builder, Variable::Kind::kShared, kRegisterBytes);
  builder.Append({.action = Action::kSend,
                  .destination = response,
                  .sources = {machine::Program::HeaderDword(0)},
                  .request = {.operation = Operation::kFence,
                              .surface = surface,
                              .header = true,
                              .first_payload_registers = 1,
                              .response_registers = 1,
                              .respond = true},
                  .has_effects = true},
                 true);
  builder.Append({.action = Action::kAwait, .sources = {response}, .has_effects = true}, true);
}

void Fences(machine::Builder& builder, uint32_t flags) {
  if (flags & kGlobalAndImageFences) Fence(builder, 0);
  if (flags & kLocalFence && builder.generation().local_memory_needs_fence) Fence(builder, kLocalMemorySurface);
}

// The messages of one thread stay in order.
void Barrier(const Context& context, const llvm::CallInst& call) {
  if (context.grid.IsOneThread()) return;
  machine::Builder& builder = context.builder;
  const auto* flags = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  Fences(builder, flags ? flags->getZExtValue() : ~0u);
  builder.Append({.action = Action::kBarrier, .sources = {builder.BarrierHeader()}, .has_effects = true}, true);
}

}  // namespace

bool SelectMessage(const Context& context, const llvm::Instruction& instruction) {
  const std::optional<ir::Primitive> primitive = ir::CalledPrimitive(instruction);
  if (const std::optional<Native> native = lowering::CalledNative(instruction); native >= Native::kLoad) {
    AccessSelector(context, llvm::cast<llvm::CallInst>(instruction), *native).Run();
  } else if (llvm::isa<llvm::FenceInst>(instruction)) {
    Fences(context.builder, ~0u);
  } else if (primitive == ir::Primitive::kBarrier) {
    Barrier(context, llvm::cast<llvm::CallInst>(instruction));
  } else {
    return primitive == ir::Primitive::kSubGroupBarrier;
  }
  return true;
}

}  // namespace heddle::gen::select
