#include "isa_backend/abi/gen_kernel.h"

#include <algorithm>

#include "isa_backend/abi/record_stream.h"

namespace heddle {

template <>
struct Fields<GenSurface> {
  static auto Of(auto& s) { return std::tie(s.kind, s.argument); }
};

template <>
struct Fields<GenSampler> {
  static auto Of(auto& s) { return std::tie(s.argument, s.bits); }
};

template <>
struct Fields<GenKernel> {
  static auto Of(auto& k) {
    return std::tie(k.instructions, k.local_id_dimensions, k.pushed_dwords, k.surfaces, k.uses_barrier, k.constants,
                    k.constant_pointers, k.registers, k.spill_bytes, k.samplers, k.strings, k.literals);
  }
};

std::string WriteGenKernel(const GenKernel& kernel) {
  RecordWriter writer;
  writer.Put(kernel);
  return writer.bytes();
}

absl::StatusOr<GenKernel> ReadGenKernel(std::string_view image) {
  GenKernel kernel;
  const auto is_inside = [&](uint64_t offset) { return offset + sizeof(uint64_t) <= kernel.constants.size(); };
  if (RecordReader(image).Get(kernel) && !kernel.instructions.empty() && kernel.local_id_dimensions <= 3 &&
      std::ranges::all_of(kernel.constant_pointers, is_inside)) {
    return kernel;
  }
  return absl::InvalidArgumentError("the kernel's Intel GPU code is damaged");
}

}  // namespace heddle
