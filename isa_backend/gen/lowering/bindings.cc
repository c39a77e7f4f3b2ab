#include "isa_backend/gen/lowering/bindings.h"

#include <algorithm>

namespace heddle::gen::lowering {
namespace {

// The argument block and the flat surface have nothing to fall back on.
constexpr size_t kIndispensableSurfaces = 2;

}  // namespace

Bindings::Bindings(const hw::Generation& generation, const KernelAbi& abi, bool for_intel_driver, GenKernel& result)
    : generation_(generation), abi_(abi), for_intel_driver_(for_intel_driver), result_(result) {
  // That driver writes the state of each image and sampler, used or not.
  for (uint32_t index = 0; for_intel_driver && index < abi.arguments.size(); ++index) {
    if (abi.arguments[index].kind == ArgumentKind::kImage) result.surfaces.push_back({GenSurface::Kind::kImage, index});
    if (abi.arguments[index].kind == ArgumentKind::kSampler) result.samplers.push_back({index});
  }
}

// Only the arguments of the kernel's source. The program's variables come after those.
bool Bindings::IntelDriverBinds(const GenSurface& surface) const {
  return (surface.kind == GenSurface::Kind::kArgument || surface.kind == GenSurface::Kind::kImage) &&
         surface.argument + abi_.uses_program_variables < abi_.arguments.size();
}

std::optional<uint8_t> Bindings::Bind(const GenSurface& surface) {
  const bool is_indispensable =
      surface.kind == GenSurface::Kind::kArgumentBlock || surface.kind == GenSurface::Kind::kFlat;
  if (for_intel_driver_ && !is_indispensable && !IntelDriverBinds(surface)) return std::nullopt;
  const size_t index = std::ranges::find(result_.surfaces, surface) - result_.surfaces.begin();
  if (!is_indispensable && index + kIndispensableSurfaces >= generation_.max_binding_table_entries) return std::nullopt;
  if (index == result_.surfaces.size()) result_.surfaces.push_back(surface);
  return index;
}

std::optional<uint8_t> Bindings::BindSampler(GenSampler sampler) {
  if (for_intel_driver_ && sampler.argument) sampler.bits = 0;  // It has one state for an argument.
  const size_t index = std::ranges::find(result_.samplers, sampler) - result_.samplers.begin();
  if (index >= generation_.max_samplers) return std::nullopt;
  if (index == result_.samplers.size()) result_.samplers.push_back(sampler);
  return index;
}

}  // namespace heddle::gen::lowering
