#include "isa_backend/builtins/implementation.h"

#include <algorithm>
#include <string>

#include "isa_backend/builtins/rules.h"

namespace heddle::builtins {
namespace {

// The width that all the vector parameters share, which is one if there are none.
std::optional<unsigned> CommonWidth(const Signature& signature) {
  unsigned width = 1;
  for (const Parameter& parameter : signature.parameters) {
    if (width != 1 && parameter.width != 1 && parameter.width != width) return std::nullopt;
    width = std::max(width, parameter.width);
  }
  return width;
}

std::optional<LibraryFunction> FindForTarget(const Signature& signature, const TargetInfo& target) {
  if (target.architecture != Architecture::kX86) {
    const char* prefix = target.architecture == Architecture::kNvptx ? "__nvptx_" : "__gen_";
    const std::string own_name = prefix + signature.name.str();
    if (const auto own = FindInLibrary({own_name, signature.parameters})) return own;
  }
  return FindInLibrary(signature);
}

std::optional<LibraryFunction> FindElementFunction(Signature signature, const TargetInfo& target) {
  for (Parameter& parameter : signature.parameters) parameter.width = 1;
  const std::string special_name = signature.name.str() + "_element";
  const std::optional<LibraryFunction> special = FindInLibrary({special_name, signature.parameters});
  return special ? special : FindForTarget(signature, target);
}

}  // namespace

std::optional<Implementation> FindImplementation(const Signature& signature, const TargetInfo& target) {
  const std::optional<unsigned> width = CommonWidth(signature);
  if (const Rule* rule = FindRule(signature); rule && width) {
    const Lowering lowering = rule->On(target, signature.parameters[0].element == "Dh");
    if (lowering != Lowering::kLibrary) return NativeOperation{rule->intrinsic, lowering == Lowering::kApproximate};
  }
  if (const std::optional<Conversion> conversion = ParseConversion(signature)) return *conversion;
  if (const std::optional<LibraryFunction> function = FindForTarget(signature, target)) return *function;
  if (width > 1) {
    if (const auto function = FindElementFunction(signature, target)) return PerElement{*function, signature, *width};
  }
  return std::nullopt;
}

}  // namespace heddle::builtins
