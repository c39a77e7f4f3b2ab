#pragma once

#include "isa_backend/abi/target_info.h"

namespace heddle::frontend {

// An x86 target with every extension and feature that the front end and the builtin library implement.
inline TargetInfo TestTarget() {
  return {
      .name = "test",
      .has_fma = true,
      .has_half_conversions = true,
      .max_work_group_size = 256,
      .max_parameter_bytes = 1024,
      .max_local_bytes = 32768,
      .max_private_bytes = 4096,
      .sub_group_sizes = {8, 16, 32},
      .default_sub_group_size = 16,
      .extensions = {"cl_khr_byte_addressable_store",
                     "cl_khr_fp16",
                     "cl_khr_fp64",
                     "cl_khr_global_int32_base_atomics",
                     "cl_khr_global_int32_extended_atomics",
                     "cl_khr_local_int32_base_atomics",
                     "cl_khr_local_int32_extended_atomics",
                     "cl_khr_int64_base_atomics",
                     "cl_khr_int64_extended_atomics",
                     "cl_khr_extended_bit_ops",
                     "cl_khr_integer_dot_product",
                     "cl_khr_subgroups",
                     "cl_khr_subgroup_ballot",
                     "cl_khr_subgroup_clustered_reduce",
                     "cl_khr_subgroup_extended_types",
                     "cl_khr_subgroup_non_uniform_arithmetic",
                     "cl_khr_subgroup_non_uniform_vote",
                     "cl_khr_subgroup_rotate",
                     "cl_khr_subgroup_shuffle",
                     "cl_khr_subgroup_shuffle_relative",
                     "cl_intel_required_subgroup_size",
                     "cl_intel_subgroups",
                     "cl_intel_subgroups_char",
                     "cl_intel_subgroups_long",
                     "cl_intel_subgroups_short"},
      .c_features = {"__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
                     "__opencl_c_atomic_scope_all_devices", "__opencl_c_atomic_scope_device", "__opencl_c_fp64",
                     "__opencl_c_generic_address_space", "__opencl_c_int64",
                     "__opencl_c_integer_dot_product_input_4x8bit",
                     "__opencl_c_integer_dot_product_input_4x8bit_packed", "__opencl_c_subgroups",
                     "__opencl_c_work_group_collective_functions"},
  };
}

}  // namespace heddle::frontend
