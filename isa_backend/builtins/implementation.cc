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

// Of the library functions that only this target uses.
const char* PrefixFor(const TargetInfo& target) {
  if (target.architecture == Architecture::kX86) return target.vector_bits >= 512 ? "__avx512_" : "";
  return target.architecture == Architecture::kNvptx ? "__nvptx_" : "__gen_";
}

std::optional<LibraryFunction> FindForTarget(const Signature& signature, const TargetInfo& target) {
  const std::string own_name = PrefixFor(target) + signature.name.str();
  const std::optional<LibraryFunction> own = FindInLibrary({own_name, signature.parameters});
  return own ? own : FindInLibrary(signature);
}

std::optional<LibraryFunction> FindElementFunction(Signature signature, const TargetInfo& target) {
  for (Parameter& parameter : signature.parameters) parameter.width = 1;
  const std::string special_name = signature.name.str() + "_element";
  const std::optional<LibraryFunction> special = FindInLibrary({special_name, signature.parameters});
  return special ? special : FindForTarget(signature, target);
}

// The library's size_t has 64 bits.
void WidenSizes(Signature& signature) {
  // With the index of the first parameter that is one, and the number of them.
  constexpr std::tuple<llvm::StringLiteral, size_t, size_t> kTakeSizes[] = {
      {"vload", 0, 1}, {"vstore", 1, 1}, {"prefetch", 1, 1}, {"async_", 2, 2}, {"work_group_broadcast", 1, 3}};
  for (const auto& [prefix, first, count] : kTakeSizes) {
    if (!signature.name.starts_with(prefix)) continue;
    for (size_t i = first; i < std::min(first + count, signature.parameters.size()); ++i) {
      if (signature.parameters[i].element == "j") signature.parameters[i].element = "m";
    }
  }
}

}  // namespace

std::optional<Implementation> FindImplementation(Signature signature, const TargetInfo& target) {
  if (target.pointer_bits == 32) WidenSizes(signature);
  const std::optional<unsigned> width = CommonWidth(signature);
  if (const Rule* rule = FindRule(signature); rule && width) {
    const Lowering lowering = rule->On(target, signature.parameters[0].element == "Dh");
    if (lowering != Lowering::kLibrary) return NativeOperation{rule->intrinsic, lowering == Lowering::kApproximate};
  }
  if (const std::optional<Conversion> conversion = ParseConversion(signature)) return *conversion;
  if (const std::optional<LibraryFunction> function = FindForTarget(signature, target)) return *function;
  if (width > 1) {
    const bool is_loop = target.emulates_doubles && width > 2 && signature.parameters.front().element == "d" &&
                         !signature.parameters.front().address_space;
    if (const auto function = FindElementFunction(signature, target))
      return PerElement{*function, signature, *width, is_loop};
  }
  return std::nullopt;
}

}  // namespace heddle::builtins
