#include "ocl_api/devices/gen/loaded_kernel.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "absl/strings/str_format.h"
#include "gpu_hw/commands.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::intel {
namespace {

// How far an EU may fetch past the last instruction.
constexpr uint64_t kPrefetchBytes = 512;

// An image's descriptor starts with its address.
bool IsPointer(const KernelArgument& argument) {
  return argument.kind == ArgumentKind::kGlobal || argument.kind == ArgumentKind::kConstant ||
         argument.kind == ArgumentKind::kImage;
}

// A binary may come from anywhere, and launches index host memory with these numbers.
bool IsConsistent(const hw::Generation& generation, const GenKernel& kernel, const KernelAbi& abi,
                  const KernelCode& code) {
  const auto has_kind = [&](uint32_t argument, ArgumentKind kind) {
    return argument < abi.arguments.size() && abi.arguments[argument].kind == kind;
  };
  const auto is_pushable = [&](uint32_t dword) {
    if (const uint32_t surface = dword - GenKernel::kImageIsBound; surface < kernel.surfaces.size())
      return kernel.surfaces[surface].kind == GenSurface::Kind::kImage;
    return dword == GenKernel::kConstantsAddressLow || dword == GenKernel::kConstantsAddressHigh ||
           dword - GenKernel::kLiteral < kernel.literals.size() ||
           (dword < GenKernel::kLiteral && uint64_t{dword} * 4 < abi.argument_block_bytes);
  };
  const auto is_bindable = [&](const GenSurface& surface) {
    if (surface.kind == GenSurface::Kind::kImage) return has_kind(surface.argument, ArgumentKind::kImage);
    return surface.kind != GenSurface::Kind::kArgument ||
           (surface.argument < abi.arguments.size() && IsPointer(abi.arguments[surface.argument]));
  };
  const auto is_sampler = [&](const GenSampler& sampler) {
    return !sampler.argument || has_kind(*sampler.argument, ArgumentKind::kSampler);
  };
  const auto is_in_constants = [&](uint64_t offset) { return offset + sizeof(uint64_t) <= kernel.constants.size(); };
  return (code.simd_width == 8 || code.simd_width == 16 || code.simd_width == 32) && kernel.local_id_dimensions <= 3 &&
         (!code.tile || Volume(*code.tile) > 0) && kernel.surfaces.size() <= generation.max_binding_table_entries &&
         std::ranges::all_of(kernel.pushed_dwords, is_pushable) && std::ranges::all_of(kernel.surfaces, is_bindable) &&
         kernel.literals.size() <= GenKernel::kImageIsBound - GenKernel::kLiteral &&
         kernel.samplers.size() <= generation.max_samplers && std::ranges::all_of(kernel.samplers, is_sampler) &&
         std::ranges::all_of(kernel.constant_pointers, is_in_constants);
}

}  // namespace

absl::StatusOr<std::unique_ptr<LoadedKernel>> LoadedKernel::Load(Gpu& gpu, const KernelAbi& abi,
                                                                 const KernelCode& code) {
  const hw::Generation& generation = *gpu.product().generation;
  auto kernel = std::make_unique<LoadedKernel>();
  ASSIGN_OR_RETURN(kernel->needs, ReadGenKernel(code.image));
  if (!IsConsistent(generation, kernel->needs, abi, code)) {
    return absl::InvalidArgumentError(absl::StrFormat("the code of kernel '%s' is damaged", abi.name));
  }
  if (code.private_bytes > generation.max_scratch_bytes_per_thread) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("kernel '%s' needs %d bytes of scratch for each thread, past the %d that the GPU has", abi.name,
                        code.private_bytes, generation.max_scratch_bytes_per_thread));
  }
  kernel->simd_width = code.simd_width;
  kernel->tile = code.tile;
  if (code.private_bytes > 0)
    kernel->scratch_bytes = hw::MediaVfeState::RoundScratchBytes(generation, code.private_bytes);
  kernel->arguments = abi.arguments;
  kernel->pointer_offsets = {offsetof(LaunchHeader, printf_buffer)};
  for (const KernelArgument& argument : abi.arguments) {
    if (IsPointer(argument)) kernel->pointer_offsets.push_back(argument.offset);
  }

  const std::string instructions = std::exchange(kernel->needs.instructions, {});
  const std::string constants = std::exchange(kernel->needs.constants, {});
  const uint64_t constants_at = RoundUp(instructions.size() + kPrefetchBytes, kMaxTypeAlignment);
  ASSIGN_OR_RETURN(kernel->object, gpu.Allocate(constants_at + constants.size() + kMaxTypeAlignment));
  std::byte* const data = kernel->object->data();
  kernel->constants_address = kernel->object->pinned().address + constants_at;
  std::memcpy(data, instructions.data(), instructions.size());
  std::memcpy(data + constants_at, constants.data(), constants.size());
  for (const uint32_t offset : kernel->needs.constant_pointers) {
    uint64_t pointer = 0;
    std::memcpy(&pointer, data + constants_at + offset, sizeof pointer);
    if (generation.needs_relocations) {
      kernel->relocations.push_back(
          kernel->object->pinned().RelocationAt(constants_at + offset, constants_at + pointer));
      continue;
    }
    pointer += kernel->constants_address;
    std::memcpy(data + constants_at + offset, &pointer, sizeof pointer);
  }
  return kernel;
}

}  // namespace heddle::intel
