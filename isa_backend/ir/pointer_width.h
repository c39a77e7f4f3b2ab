// For a target with 32-bit addresses, the front ends give pointers and size_t 32 bits. Before a kernel's code is
// generated its pointers are widened, so that the builtin library and the back ends know only one width. They stay
// narrow in memory and as integers. The target's global addresses are below 2^31, which leaves room to encode the
// others.
#pragma once

#include <cstdint>
#include <string>

#include "llvm/IR/Module.h"

namespace heddle::ir {

// A narrow pointer is a global address, or an offset from one of these. So the program's variables can hold
// each other's addresses without a relocation.
inline constexpr uint32_t kNarrowVariables = 0x80000000;
inline constexpr uint32_t kNarrowLocal = 0xd0000000;
inline constexpr uint32_t kNarrowPrivate = 0xe0000000;

inline unsigned PointerBits(const llvm::Module& module) { return module.getDataLayout().getPointerSizeInBits(); }

inline bool HoldsPointers(const llvm::Type* type) {
  return type->isPointerTy() || llvm::any_of(type->subtypes(), HoldsPointers);
}

// Gives the module clang's triple and layout for that width.
inline void SetPointerBits(llvm::Module& module, unsigned bits) {
  module.setTargetTriple(llvm::Triple(bits == 32 ? "spir" : "spir64"));
  module.setDataLayout(std::string(bits == 32 ? "e-p:32:32" : "e") +
                       "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1");
}

}  // namespace heddle::ir
