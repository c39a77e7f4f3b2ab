#include "ocl_api/entry/extensions.h"

#include <string_view>

#include "absl/strings/str_join.h"
#include "isa_backend/spirv/binary.h"
#include "ocl_api/entry/info_reply.h"

namespace heddle::ocl {
namespace {

constexpr const char* kPlatformExtensions[] = {
    "cl_khr_device_uuid", "cl_khr_extended_versioning", "cl_khr_icd",
    "cl_khr_il_program",  "cl_khr_spirv_queries",       "cl_khr_suggested_local_work_size",
};

cl_name_version WithItsVersion(std::string_view extension) {
  if (extension == "cl_khr_integer_dot_product") return NameVersion(extension, CL_MAKE_VERSION(2, 0, 0));
  if (extension == "cl_intel_unified_shared_memory") return NameVersion(extension, CL_MAKE_VERSION(1, 2, 0));
  return NameVersion(extension, CL_MAKE_VERSION(1, 0, 0));
}

struct SpirvFeature {
  const char* condition;  // An extension or feature of OpenCL C, or null.
  std::vector<spv::Capability> capabilities;
  const char* extension = nullptr;
};

std::vector<SpirvFeature> SpirvFeatures() {
  using enum spv::Capability;
  return {
      {nullptr, {Addresses, Float16Buffer, Int8, Int16, Int64, spv::Capability::Kernel, Linkage, Vector16}},
      {nullptr, {ExpectAssumeKHR}, "SPV_KHR_expect_assume"},
      {nullptr, {}, "SPV_KHR_linkonce_odr"},
      {nullptr, {}, "SPV_KHR_no_integer_wrap_decoration"},
      {nullptr, {}, "SPV_KHR_non_semantic_info"},
      {"__opencl_c_generic_address_space", {GenericPointer}},
      {"__opencl_c_images", {Image1D, ImageBasic, ImageBuffer, LiteralSampler, Sampled1D, SampledBuffer}},
      {"__opencl_c_read_write_images", {ImageReadWrite}},
      {"__opencl_c_subgroups", {Groups, SubgroupDispatch}},
      {"cl_intel_subgroups",
       {SubgroupBufferBlockIOINTEL, SubgroupImageBlockIOINTEL, SubgroupShuffleINTEL},
       "SPV_INTEL_subgroups"},
      {"cl_khr_extended_bit_ops", {BitInstructions}, "SPV_KHR_bit_instructions"},
      {"cl_khr_fp16", {Float16}},
      {"cl_khr_fp64", {Float64}},
      {"cl_khr_int64_base_atomics", {Int64Atomics}},
      {"cl_khr_integer_dot_product",
       {DotProduct, DotProductInput4x8Bit, DotProductInput4x8BitPacked},
       "SPV_KHR_integer_dot_product"},
      {"cl_khr_subgroup_ballot", {GroupNonUniformBallot}},
      {"cl_khr_subgroup_clustered_reduce", {GroupNonUniformClustered}},
      {"cl_khr_subgroup_non_uniform_arithmetic", {GroupNonUniformArithmetic}},
      {"cl_khr_subgroup_non_uniform_vote", {GroupNonUniform, GroupNonUniformVote}},
      {"cl_khr_subgroup_rotate", {GroupNonUniformRotateKHR}, "SPV_KHR_subgroup_rotate"},
      {"cl_khr_subgroup_shuffle", {GroupNonUniformShuffle}},
      {"cl_khr_subgroup_shuffle_relative", {GroupNonUniformShuffleRelative}},
  };
}

}  // namespace

std::vector<cl_name_version> PlatformExtensions() {
  std::vector<cl_name_version> extensions;
  for (const char* name : kPlatformExtensions) extensions.push_back(WithItsVersion(name));
  return extensions;
}

std::vector<cl_name_version> DeviceExtensions(const Device& device) {
  std::vector<cl_name_version> extensions = PlatformExtensions();
  for (const std::string& name : device.target().extensions) extensions.push_back(WithItsVersion(name));
  if (device.HasSvm()) extensions.push_back(WithItsVersion("cl_intel_unified_shared_memory"));
  return extensions;
}

std::string JoinNames(const std::vector<cl_name_version>& extensions) {
  return absl::StrJoin(extensions, " ", [](std::string* out, const cl_name_version& each) { *out += each.name; });
}

SpirvSupport SpirvSupportOf(const TargetInfo& target) {
  SpirvSupport support = {.instruction_sets = {"OpenCL.std", "OpenCL.DebugInfo.100"}};
  for (const auto& [condition, capabilities, extension] : SpirvFeatures()) {
    if (condition != nullptr && !target.Supports(condition)) continue;
    for (const spv::Capability capability : capabilities)
      support.capabilities.push_back(static_cast<cl_uint>(capability));
    if (extension != nullptr) support.extensions.push_back(extension);
  }
  return support;
}

}  // namespace heddle::ocl
