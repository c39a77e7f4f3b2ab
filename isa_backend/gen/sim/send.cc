// The send instruction, and the gateway and the thread spawner, which only keep count.

#include <atomic>
#include <cstring>

#include "isa_backend/gen/sim/action.h"
#include "isa_backend/gen/sim/shared_functions.h"
#include "platform/os/float_environment.h"

namespace heddle::gen::sim {
namespace {

void SignalBarrier(const Exchange& exchange, const uint32_t* payload) {
  Thread& thread = exchange.thread;
  SharedFunctions& group = *thread.shared;
  if (!group.launch.descriptor.barrier) return thread.Fail("the interface descriptor enables no barrier");
  if ((payload[kBarrierDword] & group.launch.generation().barrier_id_mask & ~(1U << 31)) != kBarrierId)
    return thread.Fail("the barrier is not the work-group's");
  if (thread.signalled_barrier) return thread.Fail("the thread signals a barrier twice");
  thread.signalled_barrier = true;
  if (++group.threads_at_barrier < group.threads.size()) return;
  group.threads_at_barrier = 0;
  for (Thread& member : group.threads) {
    member.signalled_barrier = false;
    if (member.state == Thread::State::kAtBarrier) {
      member.state = Thread::State::kRunning;
    } else {
      ++member.barriers_passed;
    }
  }
}

void Deliver(const Exchange& exchange, const uint32_t* payload) {
  const auto with_default_rounding = [&](auto access) {
    const os::DefaultVectorEnvironment environment;
    access(exchange);
  };
  switch (exchange.request.operation) {
    using enum Operation;
    case kUntyped:
    case kScatteredBytes:
    case kScattered:
      return AccessLanes(exchange);
    case kAtomic:
      return AccessAtomically(exchange);
    case kBlock:
    case kUnalignedBlock:
    case kScratchBlock:
      return AccessBlock(exchange);
    case kTyped:
      return with_default_rounding(AccessTexels);
    case kMediaBlock:
      return AccessMediaBlock(exchange);
    case kSample:
    case kLoad:
      return with_default_rounding(Sample);
    case kImageFence:
    case kFence:  // A work-group never leaves its host thread.
      if (exchange.request.surface != kLocalMemorySurface) std::atomic_thread_fence(std::memory_order_seq_cst);
      return;
    case kBarrier:
      return SignalBarrier(exchange, payload);
    case kEndOfThread:
      exchange.thread.state = Thread::State::kEnded;
      return;
  }
}

// A request with the registers that it reads and writes.
struct Transfer {
  Request request;
  Footprint first;
  Footprint second;
  Footprint response;
};

absl::StatusOr<Footprint> RegistersOf(const Operand& operand, uint32_t count) {
  if (count == 0) return Footprint();
  if (operand.file != File::kGeneral || operand.indirect) {
    return absl::UnimplementedError("a payload or response outside the direct general registers is not modelled");
  }
  const uint32_t bytes = count * kRegisterBytes;
  ASSIGN_OR_RETURN(const uint32_t offset, OffsetOf({.file = File::kGeneral, .number = operand.number}, bytes));
  return Footprint::Range(offset, offset + bytes);
}

absl::StatusOr<Transfer> TransferOf(const hw::Generation& generation, const Instruction& instruction,
                                    const Message& message) {
  Transfer transfer;
  ASSIGN_OR_RETURN(transfer.request, DecodeRequest(generation, message));
  const Request& request = transfer.request;
  if (message.end_of_thread != (request.operation == Operation::kEndOfThread)) {
    return absl::InvalidArgumentError("a compute thread ends with EOT on a message to the thread spawner");
  }
  ASSIGN_OR_RETURN(transfer.first, RegistersOf(instruction.sources[0], request.first_payload_registers));
  ASSIGN_OR_RETURN(transfer.second, RegistersOf(instruction.sources[1], request.second_payload_registers));
  if (instruction.destination.file != File::kNull) {
    ASSIGN_OR_RETURN(transfer.response, RegistersOf(instruction.destination, request.response_registers));
  }
  return transfer;
}

void Perform(Thread& thread, const Instruction& instruction, const Transfer& transfer, uint32_t channels) {
  const Request& request = transfer.request;
  // The payload is copied, since it comes in two parts and the response may overwrite it.
  alignas(8) uint32_t payload[(15 + 31) * kRegisterDwords], discarded[31 * kRegisterDwords];
  const size_t first_bytes = transfer.first.end - transfer.first.begin;
  std::memcpy(payload, thread.registers.At(transfer.first.begin), first_bytes);
  std::memcpy(payload + first_bytes / sizeof(uint32_t), thread.registers.At(transfer.second.begin),
              transfer.second.end - transfer.second.begin);
  uint32_t* response = transfer.response.end == 0 ? discarded : thread.registers.At<uint32_t>(transfer.response.begin);
  // A block takes the execution mask again and again, a bit for each dword.
  if (request.block_bytes != 0) {
    for (uint32_t size = instruction.execution_size; size < kMaxChannels; size *= 2) channels |= channels << size;
  } else {
    channels &= FirstChannels(request.lanes);
  }
  const std::span whole(payload, request.PayloadRegisters() * kRegisterDwords);
  Deliver({.thread = thread,
           .request = request,
           .lanes = channels,
           .header = request.header ? payload : nullptr,
           .body = whole.subspan(request.header ? kRegisterDwords : 0),
           .response = {response, request.response_registers * kRegisterDwords}},
          payload);
}

class Send final : public Action {
 public:
  Send(const Instruction& instruction, std::optional<Transfer> transfer)
      : instruction_(instruction), transfer_(transfer) {}

  void Run(Thread& thread, Channels channels) const override {
    ++thread.shared->counters.sends;
    if (channels.enabled == 0 && !instruction_.message.end_of_thread) return;
    if (transfer_) return Perform(thread, instruction_, *transfer_, channels.enabled);
    const absl::StatusOr<Transfer> transfer = Resolve(thread);
    if (!transfer.ok()) return thread.Fail(std::string(transfer.status().message()));
    Perform(thread, instruction_, *transfer, channels.enabled);
  }

  Accesses AccessesOf(Thread* thread, uint32_t) const override {
    const Transfer transfer = transfer_ ? *transfer_ : thread ? Resolve(*thread).value_or(Transfer()) : Transfer();
    return {{transfer.first, transfer.second}, transfer.response};
  }

 private:
  absl::StatusOr<Transfer> Resolve(Thread& thread) const {
    Message message = instruction_.message;
    const uint32_t* address = thread.registers.At<uint32_t>(kAddressAt);
    if (message.descriptor_in_register) message.descriptor = address[0];
    if (message.extended_descriptor_in_register) message.extended_descriptor = address[message.extended_subregister];
    return TransferOf(thread.shared->launch.generation(), instruction_, message);
  }

  Instruction instruction_;
  std::optional<Transfer> transfer_;  // Absent if a descriptor is in a0.
};

}  // namespace

ActionOr CompileSend(const hw::Generation& generation, const Instruction& instruction) {
  const Message& message = instruction.message;
  std::optional<Transfer> transfer;
  if (!message.descriptor_in_register && !message.extended_descriptor_in_register) {
    ASSIGN_OR_RETURN(transfer, TransferOf(generation, instruction, message));
  }
  return std::make_unique<Send>(instruction, transfer);
}

}  // namespace heddle::gen::sim
