#include "isa_backend/cpu/targets.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "isa_backend/builtins/features.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

namespace heddle::cpu {
namespace {

constexpr std::string_view kHost = "host";

struct Level {
  const char* name;
  uint32_t vector_bits;
  std::vector<const char*> features;  // Those that tell it from the level before, as far as we use them.
};

std::vector<Level> Levels() {
  return {
      {"x86-64-v2", 128, {"sse4.2", "popcnt"}},
      {"x86-64-v3", 256, {"avx2", "fma", "f16c"}},
      {"x86-64-v4", 512, {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}},
  };
}

TargetInfo Describe(const Level& level) {
  return {
      .name = level.name,
      .architecture = Architecture::kX86,
      .processor = level.name,
      .vector_bits = level.vector_bits,
      .has_fma = level.vector_bits >= 256,
      .has_half_conversions = level.vector_bits >= 256,
      .max_work_group_size = kMaxWorkGroupSize,
      .max_parameter_bytes = 4096,
      .max_local_bytes = 256 << 10,
      // Times the work-items in lock step, this must stay within 32-bit offsets.
      .max_private_bytes = 4 << 20,
      .sub_group_sizes = {8, 16, 32},
      .default_sub_group_size = level.vector_bits == 512 ? 16U : 8U,
      .tunings = kTuningCount,
      .extensions = {std::begin(builtins::kExtensions), std::end(builtins::kExtensions)},
      .c_features = {std::begin(builtins::kFeatures), std::end(builtins::kFeatures)},
  };
}

std::optional<TargetInfo> DescribeHost() {
  const llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  std::optional<TargetInfo> target;
  for (const Level& level : Levels()) {
    if (!std::ranges::all_of(level.features, [&](const char* feature) { return present.lookup(feature); })) break;
    target = Describe(level);
  }
  if (!target) return std::nullopt;
  target->name = kHost;
  // A virtual machine may hide the model, and then the level says more.
  const llvm::StringRef model = llvm::sys::getHostCPUName();
  if (model != "generic" && model != "x86-64") target->processor = model;
  std::vector<std::string> features;
  for (const auto& feature : present) features.push_back((feature.second ? "+" : "-") + feature.first().str());
  std::ranges::sort(features);
  target->processor_features = absl::StrJoin(features, ",");
  return target;
}

}  // namespace

std::vector<std::string> TargetNames() {
  std::vector<std::string> names = {std::string(kHost)};
  for (const Level& level : Levels()) names.emplace_back(level.name);
  return names;
}

std::optional<TargetInfo> FindTarget(std::string_view name) {
  if (name == kHost) return DescribeHost();
  for (const Level& level : Levels()) {
    if (name == level.name) return Describe(level);
  }
  return std::nullopt;
}

}  // namespace heddle::cpu
