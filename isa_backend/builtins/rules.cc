#include "isa_backend/builtins/rules.h"

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"

namespace heddle::builtins {
namespace {

using enum Lowering;
namespace op = llvm::Intrinsic;

// An intrinsic's first row names the library function that stands in for it.
// clang-format off
constexpr Rule kRules[] = {
    //                                    x86                Intel GPU     NVIDIA
    {"ceil",        op::ceil,     "f",    kNative,           kNative,      kNative},
    {"floor",       op::floor,    "f",    kNative,           kNative,      kNative},
    {"rint",        op::rint,     "f",    kNative,           kNative,      kNative},
    {"trunc",       op::trunc,    "f",    kNative,           kNative,      kNative},
    {"round",       op::round,    "f",    kLibrary,          kLibrary,     kLibrary},
    {"fabs",        op::fabs,     "f",    kNative,           kNative,      kNative},
    {"copysign",    op::copysign, "ff",   kNative,           kNative,      kNative},
    {"fmax",        op::maxnum,   "ff",   kNativeUnlessHalf, kNative,      kNative},
    {"fmin",        op::minnum,   "ff",   kNativeUnlessHalf, kNative,      kNative},
    {"sqrt",        op::sqrt,     "f",    kNative,           kNative,      kNative},
    {"fma",         op::fma,      "fff",  kNativeIfFma,      kNativeIfFma, kNativeIfFma},
    {"mad",         op::fmuladd,  "fff",  kNative,           kNative,      kNative},
    {"ldexp",       op::ldexp,    "fi",   kNativeIfAvx512,   kLibrary,     kLibrary},
    {"exp",         op::exp,      "f",    kLibrary,          kLibrary,     kLibrary},
    {"exp2",        op::exp2,     "f",    kLibrary,          kLibrary,     kLibrary},
    {"exp10",       op::exp10,    "f",    kLibrary,          kLibrary,     kLibrary},
    {"log",         op::log,      "f",    kLibrary,          kLibrary,     kLibrary},
    {"log2",        op::log2,     "f",    kLibrary,          kLibrary,     kLibrary},
    {"log10",       op::log10,    "f",    kLibrary,          kLibrary,     kLibrary},
    {"pow",         op::pow,      "ff",   kLibrary,          kLibrary,     kLibrary},
    {"pown",        op::powi,     "fi",   kLibrary,          kLibrary,     kLibrary},
    {"sin",         op::sin,      "f",    kLibrary,          kLibrary,     kLibrary},
    {"cos",         op::cos,      "f",    kLibrary,          kLibrary,     kLibrary},
    {"tan",         op::tan,      "f",    kLibrary,          kLibrary,     kLibrary},
    {"asin",        op::asin,     "f",    kLibrary,          kLibrary,     kLibrary},
    {"acos",        op::acos,     "f",    kLibrary,          kLibrary,     kLibrary},
    {"atan",        op::atan,     "f",    kLibrary,          kLibrary,     kLibrary},
    {"atan2",       op::atan2,    "ff",   kLibrary,          kLibrary,     kLibrary},
    {"sinh",        op::sinh,     "f",    kLibrary,          kLibrary,     kLibrary},
    {"cosh",        op::cosh,     "f",    kLibrary,          kLibrary,     kLibrary},
    {"tanh",        op::tanh,     "f",    kLibrary,          kLibrary,     kLibrary},
    {"native_exp2", op::exp2,     "f",    kLibrary,          kApproximate, kLibrary},
    {"native_log2", op::log2,     "f",    kLibrary,          kApproximate, kLibrary},
    {"native_sin",  op::sin,      "f",    kLibrary,          kApproximate, kLibrary},
    {"native_cos",  op::cos,      "f",    kLibrary,          kApproximate, kLibrary},
    {"native_sqrt", op::sqrt,     "f",    kNative,           kApproximate, kLibrary},
    {"clz",         op::ctlz,     "i",    kNative,           kNative,      kNative},
    {"ctz",         op::cttz,     "i",    kNative,           kNative,      kNative},
    {"popcount",    op::ctpop,    "i",    kNative,           kNative,      kNative},
    // The library's own operations; see bif_library/math/floating.h.
    {"__near_fma",  op::fma,      "fff",  kNativeIfFma,      kNativeIfFma, kNativeIfFma},
    {"__scale",     op::ldexp,    "fi",   kNativeIfAvx512,   kLibrary,     kLibrary},
};
// clang-format on

const Rule* FindIf(llvm::function_ref<bool(const Rule&)> matches) {
  const Rule* rule = llvm::find_if(kRules, matches);
  return rule == std::end(kRules) ? nullptr : rule;
}

}  // namespace

Lowering Rule::On(const TargetInfo& target, bool is_half) const {
  const Architecture architecture = target.architecture;
  const Lowering lowering = architecture == Architecture::kX86     ? x86
                            : architecture == Architecture::kNvptx ? nvptx
                                                                   : intel_gen;
  if (lowering == kNativeUnlessHalf) return is_half ? kLibrary : kNative;
  if (lowering == kNativeIfFma) return target.has_fma && !is_half ? kNative : kLibrary;
  if (lowering == kNativeIfAvx512) return target.vector_bits >= 512 && !is_half ? kNative : kLibrary;
  return lowering;
}

const Rule* FindRule(const Signature& builtin) {
  const auto fits = [&](char letter, const Parameter& parameter) {
    if (parameter.address_space) return false;
    return letter == 'i' ? parameter.IsInteger()
                         : parameter.IsFloating() && parameter.element == builtin.parameters[0].element;
  };
  return FindIf([&](const Rule& rule) {
    return rule.name == builtin.name && llvm::equal(rule.operands, builtin.parameters, fits);
  });
}

const Rule* FindRule(llvm::Intrinsic::ID intrinsic) {
  return FindIf([&](const Rule& rule) { return rule.intrinsic == intrinsic; });
}

std::string ListIntrinsics(const TargetInfo& target) {
  std::string text;
  for (const Rule& rule : kRules) {
    const Lowering lowering = rule.On(target);
    const std::string native =
        "native   " + op::getBaseName(rule.intrinsic).str() + (lowering == kApproximate ? " (approximate)" : "");
    absl::StrAppendFormat(&text, "%-12s %s\n", rule.name.str(), lowering == kLibrary ? "library" : native);
  }
  return text;
}

}  // namespace heddle::builtins
