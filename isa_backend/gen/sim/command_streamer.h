#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "gpu_hw/commands.h"
#include "gpu_hw/product.h"
#include "isa_backend/gen/sim/address_space.h"
#include "isa_backend/gen/sim/command_registers.h"
#include "isa_backend/gen/sim/dispatcher.h"
#include "isa_backend/gen/sim/options.h"

namespace heddle::gen::sim {

// The render engine as one context sees it. What a batch sets stays for the next.
class CommandStreamer {
 public:
  CommandStreamer(const hw::Product& product, const Options& options, Dispatcher& dispatcher)
      : product_(product), options_(options), dispatcher_(dispatcher), registers_(product) {}

  // Runs the batch at `address` to its end, or to the first command that fails.
  absl::Status Run(const AddressSpace& memory, uint64_t address);

  // The PIPE_CONTROLs with which the batch would tell of its progress. No command takes effect.
  std::vector<hw::PipeControl> FindProgressReports(const AddressSpace& memory, uint64_t address);

 private:
  template <typename Command, typename... Others>
  absl::Status RunOneOf(uint32_t header);

  template <typename T>
  absl::Status Store(uint64_t address, T value);
  absl::Status RequireGpgpuPipeline() const;

  absl::Status Execute(const hw::BatchBufferStart& command);
  absl::Status Execute(const hw::BatchBufferEnd& command);
  absl::Status Execute(const hw::LoadRegisterImmediate& command);
  absl::Status Execute(const hw::LoadRegisterRegister& command);
  absl::Status Execute(const hw::LoadRegisterMemory& command);
  absl::Status Execute(const hw::Math& command);
  absl::Status Execute(const hw::StoreRegisterMemory& command);
  absl::Status Execute(const hw::SemaphoreWait& command);
  absl::Status Execute(const hw::PipeControl& command);
  absl::Status Execute(const hw::PipelineSelect& command);
  absl::Status Execute(const hw::StateBaseAddress& command);
  absl::Status Execute(const hw::MediaVfeState& command);
  absl::Status Execute(const hw::MediaCurbeLoad& command);
  absl::Status Execute(const hw::MediaInterfaceDescriptorLoad& command);
  absl::Status Execute(const hw::GpgpuWalker& command);
  // The others are about caches and preemption, which are not modelled.
  absl::Status Execute(const auto& /*command*/) { return absl::OkStatus(); }

  const hw::Product& product_;
  const Options& options_;
  Dispatcher& dispatcher_;

  hw::PipelineSelect::Pipeline pipeline_ = hw::PipelineSelect::Pipeline::k3d;
  hw::StateBaseAddress heaps_;
  std::optional<hw::MediaVfeState> front_end_;
  hw::MediaInterfaceDescriptorLoad descriptors_;
  hw::MediaCurbeLoad curbe_;
  CommandRegisters registers_;

  // Of the batch that is running.
  const AddressSpace* memory_ = nullptr;
  std::span<const uint32_t> command_;
  std::optional<uint64_t> next_;
  std::optional<uint64_t> caller_;
};

}  // namespace heddle::gen::sim
