#include "isa_backend/nvptx/targets.h"

#include "isa_backend/abi/cuda_entry.h"
#include "isa_backend/builtins/features.h"
#include "isa_backend/nvptx/layout.h"

namespace heddle::nvptx {
namespace {

struct Processor {
  const char* name;
  const char* ptx_version;  // The oldest that serves, since it decides how old a driver may be.
  uint64_t shared_kilobytes;
};

constexpr Processor kProcessors[] = {
    {"sm_75", "+ptx78", 64}, {"sm_80", "+ptx78", 163}, {"sm_86", "+ptx78", 99},   {"sm_87", "+ptx78", 163},
    {"sm_89", "+ptx78", 99}, {"sm_90", "+ptx78", 227}, {"sm_100", "+ptx86", 227}, {"sm_120", "+ptx87", 99},
};

TargetInfo Describe(const Processor& processor) {
  return {
      .name = processor.name,
      .architecture = Architecture::kNvptx,
      .processor = processor.name,
      .processor_features = processor.ptx_version,
      .vector_bits = 32,
      .has_fma = true,
      .has_half_conversions = true,
      .max_work_group_size = kMaxBlockThreads,
      // Of CUDA's 4096, with room for the implicit arguments and for padding.
      .max_parameter_bytes = 2048,
      .max_local_bytes = processor.shared_kilobytes << 10,
      // The driver reserves this for every thread that could be resident, which comes to most of a GPU's memory.
      .max_private_bytes = 256 << 10,
      .sub_group_sizes = {8, 16, kWarpThreads},
      .default_sub_group_size = kWarpThreads,
      .tunings = kTunings,
      .extensions = {std::begin(builtins::kExtensions), std::end(builtins::kExtensions)},
      .c_features = {std::begin(builtins::kFeatures), std::end(builtins::kFeatures)},
  };
}

}  // namespace

std::vector<std::string> TargetNames() {
  std::vector<std::string> names;
  for (const Processor& processor : kProcessors) names.emplace_back(processor.name);
  return names;
}

TargetInfo ForArgumentBlock(TargetInfo target, uint64_t bytes) {
  // Earlier versions have 4 KiB for parameters, which many images exceed.
  constexpr uint64_t kMaxBytesBeforePtx81 = 4096 - sizeof(CudaGridSlice);
  if (bytes > kMaxBytesBeforePtx81)
    target.processor_features = std::max<std::string>(target.processor_features, "+ptx81");
  return target;
}

std::optional<TargetInfo> FindTarget(std::string_view name) {
  for (const Processor& processor : kProcessors) {
    if (name == processor.name) return Describe(processor);
  }
  return std::nullopt;
}

}  // namespace heddle::nvptx
