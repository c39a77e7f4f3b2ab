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
      .extensions = {"cl_khr_fp64", "cl_khr_subgroups", "cl_intel_subgroups", "cl_intel_required_subgroup_size"},
      .c_features = {"__opencl_c_fp64", "__opencl_c_int64", "__opencl_c_subgroups"},
  };
}

}  // namespace heddle::frontend
