#include <algorithm>

#include "isa_backend/gen/select/send.h"
#include "isa_backend/ir/primitives.h"

namespace heddle::gen::select {
namespace {

using hw::kRegisterBytes;
using lowering::Access;
using lowering::Native;
using machine::Action;
using machine::Variable;
using Shape = Access::Shape;

constexpr uint8_t kA64AtomicLanes = 8;

// An address for each lane.
void AccessScattered(Sender& sender) {
  const Access& access = sender.access();
  const bool is_atomic = sender.native() == Native::kAtomic;
  Request request = sender.NewRequest(is_atomic                       ? Operation::kAtomic
                                      : access.shape == Shape::kBytes ? Operation::kScatteredBytes
                                                                      : Operation::kUntyped);
  request.lanes = !access.a64 ? machine::kWidestRun
                  : is_atomic ? kA64AtomicLanes
                              : sender.builder().generation().max_a64_lanes;
  uint32_t results = sender.native() == Native::kLoad;
  if (is_atomic) {
    request.atomic = access.atomic;
    request.element_bytes = access.element_bytes;
    results = request.respond = sender.UsedDwords() > 0;
  } else if (access.shape == Shape::kBytes) {
    request.elements = access.count;
  } else {
    request.disabled_components = 0xf << access.count & 0xf;
    results *= access.count;
  }
  const Element address = {sender.Operand(lowering::kAddressLow),
                           access.a64 ? sender.Operand(lowering::kAddressHigh) : Ref()};
  sender.Return(sender.SendLanes(request, {&address, 1}, sender.Data(), results));
}

// A payload that starts with the header of a block message, and has room for `data_bytes` after it.
Ref BlockHeader(Sender& sender, uint32_t data_bytes) {
  machine::Builder& builder = sender.builder();
  const Ref header = builder.Registers(Variable::Kind::kPayload, kRegisterBytes + data_bytes);
  const Ref low = sender.Operand(lowering::kAddressLow);
  if (sender.access().a64) {
    builder.Move(header, low);
    builder.Move(header.As(Type::kD, 4), sender.Operand(lowering::kAddressHigh));
  } else if (sender.native() == Native::kStore) {
    builder.Compute(Opcode::kShr, header.As(Type::kUD, 8), low.As(Type::kUD), Ref::Dword(4));
  } else {
    builder.Move(header.As(Type::kD, 8), low);
  }
  return header;
}

Request BlockRequest(const Sender& sender, Operation operation) {
  Request request = sender.NewRequest(operation);
  request.header = true;
  request.first_payload_registers = 1;
  request.block_bytes = (sender.access().shape == Shape::kRow ? sender.builder().width() : sender.access().count) * 4;
  return request;
}

void ReadBlock(Sender& sender) {
  machine::Builder& builder = sender.builder();
  Request request = BlockRequest(sender, Operation::kUnalignedBlock);
  request.response_registers = std::max(request.block_bytes / kRegisterBytes, 1u);
  const Ref response = sender.access().shape == Shape::kRow
                           ? builder.Share(builder.Temporary(Type::kD, false))
                           : builder.Registers(Variable::Kind::kShared, request.block_bytes);
  sender.SendOnce(request, BlockHeader(sender, 0), {}, response);
  std::vector<Ref> dwords;
  dwords.reserve(sender.access().count);
  for (uint32_t index = 0; index < sender.access().count; ++index) dwords.push_back(response.As(Type::kD, index * 4));
  sender.Return(dwords);
}

void WriteRow(Sender& sender) {
  machine::Builder& builder = sender.builder();
  Request request = BlockRequest(sender, Operation::kBlock);
  const Ref value = sender.Operand(lowering::kFirstData).As(Type::kD);
  if (builder.generation().has_split_send && !value.IsScalar() && builder.program().IsWhole(value)) {
    request.second_payload_registers = request.block_bytes / kRegisterBytes;
    return sender.SendOnce(request, BlockHeader(sender, 0), value, {});
  }
  request.first_payload_registers += request.block_bytes / kRegisterBytes;
  const Ref payload = BlockHeader(sender, request.block_bytes);
  Ref data = payload.As(Type::kD, kRegisterBytes);
  data.pitch = 4;
  data.run_bytes = data.run * data.pitch;
  builder.Move(data, value);
  sender.SendOnce(request, payload, {}, {});
}

void SelectAccess(const Context& context, const llvm::CallInst& call) {
  Sender sender(context, call);
  const Shape shape = sender.access().shape;
  if (shape == Shape::kDwords || shape == Shape::kBytes) return AccessScattered(sender);
  if (shape != Shape::kBlock && shape != Shape::kRow) return SelectImageAccess(sender);
  sender.native() == Native::kLoad ? ReadBlock(sender) : WriteRow(sender);
}

// A fence has taken effect once its response has come.
void Fence(machine::Builder& builder, Operation operation, uint8_t surface = 0) {
  const Ref response = builder.Registers(Variable::Kind::kShared, kRegisterBytes);
  builder.Append({.action = Action::kSend,
                  .destination = response,
                  .sources = {machine::Program::HeaderDword(0)},
                  .request = {.operation = operation,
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
  if (flags & (ir::kGlobalFence | ir::kImageFence)) Fence(builder, Operation::kFence);
  if (flags & ir::kImageFence && builder.generation().id == hw::GenerationId::kGen7)
    Fence(builder, Operation::kImageFence);
  if (flags & ir::kLocalFence && builder.generation().local_memory_needs_fence)
    Fence(builder, Operation::kFence, kLocalMemorySurface);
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
  if (lowering::CalledNative(instruction) >= Native::kLoad) {
    SelectAccess(context, llvm::cast<llvm::CallInst>(instruction));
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
