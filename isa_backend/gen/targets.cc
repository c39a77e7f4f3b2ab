#include "isa_backend/gen/targets.h"

#include <algorithm>

#include "gpu_hw/product.h"

namespace heddle::gen {
namespace {

constexpr std::string_view kIntelDriverFeature = "+intel-driver";

}  // namespace

std::vector<std::string> TargetNames() {
  std::vector<std::string> names;
  for (const hw::Product& product : hw::Products()) {
    if (std::ranges::count(names, product.name) == 0) names.emplace_back(product.name);
  }
  return names;
}

std::optional<TargetInfo> FindTarget(std::string_view name) {
  const hw::Product* product = hw::FindProduct(name);
  if (!product) return std::nullopt;
  const hw::Generation& generation = *product->generation;
  TargetInfo target = {
      .name = std::string(product->name),
      .architecture = Architecture::kIntelGen,
      .processor = std::string(generation.name),
      .vector_bits = hw::kRegisterBytes * 8,
      .has_fma = true,
      .has_half_conversions = true,
      .max_work_group_size = generation.max_work_group_size,
      .max_parameter_bytes = 2048,
      .max_local_bytes = generation.local_memory_bytes,
      // A thread of 8 lanes, with as much again left for spills and alignment.
      .max_private_bytes = generation.max_scratch_bytes_per_thread / 16,
      .sub_group_sizes = {8, 16, 32},
      // Programs that name no size, such as CLBlast, assume this one on Intel GPUs.
      .default_sub_group_size = 8,
      .extensions = {"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
                     "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
                     "cl_khr_local_int32_extended_atomics", "cl_khr_subgroups", "cl_intel_required_subgroup_size",
                     "cl_intel_subgroups"},
      .c_features = {"__opencl_c_int64", "__opencl_c_subgroups"},
  };
  if (generation.has_double) {
    target.extensions.emplace_back("cl_khr_fp64");
    target.c_features.emplace_back("__opencl_c_fp64");
  }
  return target;
}

TargetInfo ForIntelDriver(TargetInfo target) {
  target.processor_features = kIntelDriverFeature;
  return target;
}

bool IsForIntelDriver(const TargetInfo& target) { return target.processor_features == kIntelDriverFeature; }

}  // namespace heddle::gen
