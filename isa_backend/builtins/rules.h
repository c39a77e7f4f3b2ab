// The table of intrinsic rules. It decides both ways: a call to a builtin becomes an LLVM intrinsic where the target
// has that operation, and a call to the intrinsic becomes library code where it does not.
#pragma once

#include <string>

#include "isa_backend/abi/target_info.h"
#include "isa_backend/builtins/signature.h"
#include "llvm/IR/Intrinsics.h"

namespace heddle::builtins {

enum class Lowering {
  kLibrary,
  kNative,
  kApproximate,  // Native, with the hardware's own accuracy.
  kNativeUnlessHalf,
  kNativeIfFma,     // Never for half, which LLVM would widen to double.
  kNativeIfAvx512,  // Never for half.
};

struct Rule {
  llvm::StringLiteral name;
  llvm::Intrinsic::ID intrinsic;
  llvm::StringLiteral operands;  // A letter each: f for floating-point, i for integer.
  Lowering x86;
  Lowering intel_gen;
  Lowering nvptx;

  // kLibrary, kNative or kApproximate.
  Lowering On(const TargetInfo& target, bool is_half = false) const;
};

// Null if there is none.
const Rule* FindRule(const Signature& builtin);
const Rule* FindRule(llvm::Intrinsic::ID intrinsic);

// One line for each rule.
std::string ListIntrinsics(const TargetInfo& target);

}  // namespace heddle::builtins
