#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu_hw/commands.h"
#include "gpu_hw/product.h"
#include "gpu_hw/state.h"
#include "isa_backend/gen/sim/options.h"
#include "platform/drm/i915.h"

namespace heddle::gen::sim {

// Runs assembly text through the i915 ioctls. Tests may spoil any public member first.
//
// Threads are SIMD8. r1 has each channel's number in the group, and r2 four times that. Surface 0 is `data`.
class TestGpu {
 public:
  static constexpr uint64_t kDataAddress = 0x100000;
  static constexpr uint32_t kDataDwords = 64;

  explicit TestGpu(std::string_view product, Options options = {});

  // Appends the end of the thread, and returns what the ioctl does.
  int Run(const std::string& assembly);
  // Runs it and then stores r10.
  std::vector<uint32_t> Evaluate(const std::string& assembly);

  drm::I915& node() { return *node_; }

  std::span<uint32_t> data;
  uint8_t auxiliary_mode = 0;  // Of its surface.
  hw::PipelineSelect pipeline;
  hw::InterfaceDescriptor descriptor;
  hw::GpgpuWalker walker;
  std::vector<uint32_t> extra_commands;
  std::function<void(drm_i915_gem_execbuffer2&, std::span<drm_i915_gem_exec_object2>)> before_submission;
  std::string log;

 private:
  std::span<uint32_t> CreateObject(uint32_t bytes);
  void WriteState(const std::string& assembly);
  void WriteBatch();

  const hw::Product& product_;
  std::unique_ptr<drm::I915> node_;
  std::vector<uint32_t> handles_;
  std::span<uint32_t> heap_;
};

}  // namespace heddle::gen::sim
