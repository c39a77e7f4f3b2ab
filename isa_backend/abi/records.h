// The fields that are stored for each of the ABI's structures. These lists are a file format: append to them, and never
// reorder or remove.
#pragma once

#include <tuple>
#include <utility>

#include "isa_backend/abi/program_binary.h"
#include "isa_backend/abi/record_stream.h"

namespace heddle {

template <>
struct Fields<KernelArgument> {
  static auto Of(auto& a) {
    return std::tie(a.kind, a.offset, a.size, a.is_integer, a.name, a.type_name, a.is_const, a.is_restrict,
                    a.is_volatile, a.image_type, a.image_access);
  }
};

template <>
struct Fields<KernelAbi> {
  static auto Of(auto& k) {
    return std::tie(k.name, k.attributes, k.arguments, k.argument_block_bytes, k.required_local_size,
                    k.required_sub_group_size, k.sub_group_size, k.local_bytes, k.private_bytes, k.uses_printf,
                    k.observes_groups, k.uses_program_variables, k.allows_non_uniform_groups);
  }
};

template <>
struct Fields<KernelCode> {
  static auto Of(auto& c) {
    return std::tie(c.image, c.simd_width, c.tile, c.private_bytes, c.private_bytes_per_item, c.threads_per_unit,
                    c.max_units_per_block);
  }
};

template <>
struct Fields<ProgramVariables> {
  static auto Of(auto& v) { return std::tie(v.bytes, v.initial_bytes, v.pointers); }
};

// The bitcode has a section of its own, where LLVM's tools can get at it.
template <>
struct Fields<ProgramBinary> {
  static auto Of(auto& p) {
    return std::tie(p.kind, p.architecture, p.kernels, p.printf_strings, p.native_target, p.native_code, p.variables);
  }
};

template <typename First, typename Second>
struct Fields<std::pair<First, Second>> {
  static auto Of(auto& pair) { return std::tie(pair.first, pair.second); }
};

// This is a cache key, so a field that is left out would be a wrong result. The binding will not compile if one is.
template <>
struct Fields<LaunchAssumptions> {
  static auto Of(auto& assumptions) {
    auto& [local, global, multiple, dim, no_offset, small_grid, small_buffers, whole, disjoint, hardware_images,
           integers, formats, likely_size, tuning, is_region] = assumptions;
    return std::tie(local, global, multiple, dim, no_offset, small_grid, small_buffers, whole, disjoint,
                    hardware_images, integers, formats, likely_size, tuning, is_region);
  }
};

}  // namespace heddle
