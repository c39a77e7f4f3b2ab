#include "isa_backend/gen/sim/command_streamer.h"

#include <atomic>
#include <concepts>
#include <cstring>
#include <utility>

#include "absl/strings/str_format.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::sim {
namespace {

// A graphics driver sets up the 3D pipeline even if it never draws, and on Gen7 draws nothing, for an erratum.
bool DrawsNothing(std::span<const uint32_t> command) {
  constexpr uint32_t kVertexStatistics = 0x680b, kPrimitive = 0x7b00, kVertexCountDword = 2;
  const uint32_t opcode = command[0] >> 16;
  if (opcode == kPrimitive) return command.size() > kVertexCountDword && command[kVertexCountDword] == 0;
  return opcode >> 8 == 0x78 || opcode >> 8 == 0x79 || opcode == kVertexStatistics;
}

}  // namespace

absl::Status CommandStreamer::Run(const AddressSpace& memory, uint64_t address) {
  memory_ = &memory;
  caller_.reset();
  next_ = address;
  for (uint64_t commands = 0; next_; ++commands) {
    address = *next_;
    if (commands == options_.HangAfter()) {
      return absl::DeadlineExceededError(absl::StrFormat(
          "command at %#x: the batch has not ended after %d million commands", address, options_.hang_after_millions));
    }
    ASSIGN_OR_RETURN(command_, memory.Dwords("the batch", address, 1));
    ASSIGN_OR_RETURN(command_, memory.Dwords("a command", address, hw::Header::DwordsOf(command_[0])));
    if (DrawsNothing(command_)) {
      *next_ += command_.size_bytes();
      continue;
    }
    absl::Status status =
        RunOneOf<hw::PipeControl, hw::MediaStateFlush, hw::MediaInterfaceDescriptorLoad, hw::GpgpuWalker, hw::Noop,
                 hw::BatchBufferEnd, hw::BatchBufferStart, hw::LoadRegisterImmediate, hw::LoadRegisterRegister,
                 hw::Math, hw::StoreRegisterMemory, hw::LoadRegisterMemory, hw::MediaCurbeLoad, hw::SemaphoreWait,
                 hw::ArbitrationCheck, hw::PipelineSelect, hw::StateBaseAddress, hw::MediaVfeState, hw::StateSip,
                 hw::GpgpuCsrBaseAddress, hw::StateComputeMode>(command_[0]);
    // A kernel's failure has its own place.
    if (absl::IsAborted(status)) return status;
    if (!status.ok()) {
      return {status.code(), absl::StrFormat("command %#010x at %#x: %s", command_[0], address, status.message())};
    }
  }
  return absl::OkStatus();
}

std::vector<hw::PipeControl> CommandStreamer::FindProgressReports(const AddressSpace& memory, uint64_t address) {
  constexpr uint32_t kMaxCommands = 1 << 20;  // The batch may be a loop.
  std::vector<hw::PipeControl> reports;
  caller_.reset();
  next_ = address;
  for (uint32_t count = 0; next_ && count < kMaxCommands; ++count) {
    const auto header = memory.Dwords("", *next_, 1);
    const auto dwords = header.ok() ? memory.Dwords("", *next_, hw::Header::DwordsOf(header->front())) : header;
    if (!dwords.ok()) break;
    *next_ += dwords->size_bytes();
    const auto is = [&]<typename Command>(Command) {
      return dwords->size() == hw::DwordsOf<Command>(*product_.generation) && Command::kHeader.Starts(dwords->front());
    };
    if (is(hw::BatchBufferStart()))
      Execute(hw::Unpack<hw::BatchBufferStart>(*product_.generation, *dwords)).IgnoreError();
    if (is(hw::BatchBufferEnd())) Execute(hw::BatchBufferEnd()).IgnoreError();
    if (is(hw::PipeControl())) reports.push_back(hw::Unpack<hw::PipeControl>(*product_.generation, *dwords));
  }
  std::erase_if(reports,
                [](const hw::PipeControl& report) { return report.write != hw::PipeControl::Write::kImmediate; });
  return reports;
}

template <typename Command, typename... Others>
absl::Status CommandStreamer::RunOneOf(uint32_t header) {
  if (!Command::kHeader.Starts(header)) {
    if constexpr (sizeof...(Others) > 0) return RunOneOf<Others...>(header);
    return absl::UnimplementedError("the command is not modelled");
  }
  const uint32_t dwords = command_.size(), expected = hw::DwordsOf<Command>(*product_.generation);
  const bool may_be_longer =
      std::same_as<Command, hw::Math> || (std::same_as<Command, hw::LoadRegisterImmediate> && dwords % 2 == 1);
  if (dwords != expected && !may_be_longer) {
    return absl::InvalidArgumentError(absl::StrFormat("%s has %d dwords, not %d", Command::kName, dwords, expected));
  }

  const auto command = hw::Unpack<Command>(*product_.generation, command_);
  if (options_.trace) options_.log(absl::StrFormat("%#x: %s", *next_, hw::Print(*product_.generation, command)));
  *next_ += command_.size_bytes();
  return Execute(command);
}

// The host may be polling the value.
template <typename T>
absl::Status CommandStreamer::Store(uint64_t address, T value) {
  ASSIGN_OR_RETURN(const std::span<std::byte> bytes, memory_->Bytes("a command's write", address, sizeof(T)));
  std::atomic_thread_fence(std::memory_order_release);
  std::memcpy(bytes.data(), &value, sizeof(T));
  return absl::OkStatus();
}

absl::Status CommandStreamer::RequireGpgpuPipeline() const {
  if (pipeline_ == hw::PipelineSelect::Pipeline::kGpgpu) return absl::OkStatus();
  return absl::FailedPreconditionError("PIPELINE_SELECT has not chosen the GPGPU pipeline");
}

absl::Status CommandStreamer::Execute(const hw::BatchBufferStart& command) {
  if (command.predicated || !command.per_process || (command.second_level && caller_)) {
    return absl::UnimplementedError("predicated, global and third-level batches are not modelled");
  }
  if (command.second_level) caller_ = next_;
  next_ = command.address;
  return absl::OkStatus();
}

absl::Status CommandStreamer::Execute(const hw::BatchBufferEnd&) {
  next_ = std::exchange(caller_, std::nullopt);
  return absl::OkStatus();
}

absl::Status CommandStreamer::Execute(const hw::LoadRegisterImmediate&) {
  for (size_t pair = 0; pair + 1 < command_.size(); pair += 2) {
    const auto load = hw::Unpack<hw::LoadRegisterImmediate>(*product_.generation, command_.subspan(pair));
    registers_.Write(load.offset, load.value);
  }
  return absl::OkStatus();
}

absl::Status CommandStreamer::Execute(const hw::LoadRegisterRegister& command) {
  ASSIGN_OR_RETURN(const uint32_t value, registers_.Read(command.from));
  registers_.Write(command.to, value);
  return absl::OkStatus();
}

absl::Status CommandStreamer::Execute(const hw::LoadRegisterMemory& command) {
  ASSIGN_OR_RETURN(const std::span<uint32_t> value, memory_->Dwords("a register's value", command.address, 1));
  registers_.Write(command.offset, value[0]);
  return absl::OkStatus();
}

absl::Status CommandStreamer::Execute(const hw::Math&) { return registers_.Calculate(command_.subspan(1)); }

absl::Status CommandStreamer::Execute(const hw::StoreRegisterMemory& command) {
  if (command.predicated) return absl::UnimplementedError("predication is not modelled");
  ASSIGN_OR_RETURN(const uint32_t value, registers_.Read(command.offset));
  return Store(command.address, value);
}

absl::Status CommandStreamer::Execute(const hw::SemaphoreWait& command) {
  ASSIGN_OR_RETURN(const std::span<uint32_t> semaphore, memory_->Dwords("a semaphore", command.address, 1));
  const uint32_t is = semaphore[0], value = command.value;
  const bool holds[8] = {(is > value), is >= value, is < value, is <= value, is == value, is != value};
  if (holds[static_cast<int>(command.comparison)]) return absl::OkStatus();
  return absl::UnimplementedError("a semaphore that has to wait is not modelled: batches run within their submission");
}

absl::Status CommandStreamer::Execute(const hw::PipeControl& command) {
  using enum hw::PipeControl::Write;
  if (command.write == kNothing) return absl::OkStatus();
  if (command.write == kDepthCount) return absl::UnimplementedError("the depth count is not modelled");
  return Store(command.address, command.write == kTimestamp ? Timestamp(product_) : command.immediate);
}

absl::Status CommandStreamer::Execute(const hw::PipelineSelect& command) {
  if (command.mask & hw::PipelineSelect::kChangePipeline) pipeline_ = command.pipeline;
  return absl::OkStatus();
}

absl::Status CommandStreamer::Execute(const hw::StateBaseAddress& command) {
  using Heaps = hw::StateBaseAddress;
  for (const auto member : {&Heaps::general, &Heaps::surface, &Heaps::dynamic, &Heaps::indirect, &Heaps::instruction}) {
    const Heaps::Heap& given = command.*member;
    Heaps::Heap& heap = heaps_.*member;
    if (given.set_base) heap = {true, given.base, heap.set_bytes, heap.bytes};
    if (given.set_bytes) heap = {heap.set_base, heap.base, true, given.bytes};
  }
  return absl::OkStatus();
}

absl::Status CommandStreamer::Execute(const hw::MediaVfeState& command) {
  front_end_ = command;
  return RequireGpgpuPipeline();
}

absl::Status CommandStreamer::Execute(const hw::MediaCurbeLoad& command) {
  curbe_ = command;
  return RequireGpgpuPipeline();
}

absl::Status CommandStreamer::Execute(const hw::MediaInterfaceDescriptorLoad& command) {
  descriptors_ = command;
  return RequireGpgpuPipeline();
}

absl::Status CommandStreamer::Execute(const hw::GpgpuWalker& command) {
  constexpr uint32_t kDescriptorBytes = hw::InterfaceDescriptor::kDwords * sizeof(uint32_t);
  RETURN_IF_ERROR(RequireGpgpuPipeline());
  if (!front_end_) return absl::FailedPreconditionError("no MEDIA_VFE_STATE came before the walker");
  const uint32_t offset = command.descriptor * kDescriptorBytes;
  if (offset + kDescriptorBytes > descriptors_.bytes) {
    return absl::FailedPreconditionError("the walker's interface descriptor was not loaded");
  }
  Launch launch = {.product = product_,
                   .memory = *memory_,
                   .heaps = heaps_,
                   .front_end = *front_end_,
                   .walker = command,
                   .curbe = curbe_};
  ASSIGN_OR_RETURN(launch.descriptor,
                   launch.Load<hw::InterfaceDescriptor>(heaps_.dynamic, descriptors_.offset + offset));
  if (options_.trace) options_.log(hw::Print(*product_.generation, launch.descriptor));
  return dispatcher_.Run(launch);
}

}  // namespace heddle::gen::sim
