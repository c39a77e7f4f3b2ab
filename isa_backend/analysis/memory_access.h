#pragma once

#include "isa_backend/analysis/address_form.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace heddle::analysis {

// A plain load or store, and the bytes that it touches.
struct MemoryAccess {
  MemoryAccess(llvm::Instruction& access, bool small_buffers);

  bool MayOverlap(const MemoryAccess& other, llvm::BatchAAResults& aliases) const;

  llvm::Instruction* instruction;
  AddressForm form;
  unsigned bytes;
};

}  // namespace heddle::analysis
