#pragma once

#include <cstdint>
#include <utility>

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Value.h"

namespace heddle::analysis {

// An address as root + sum(term * factor) + displacement, in bytes.
//
// An access stays inside its object. So where the object is small, the low 32 bits of the offset determine the address,
// and the sum may look through extensions, which would otherwise hide that two indices are neighbours.
struct AddressForm {
  llvm::Value* root = nullptr;
  llvm::SmallVector<std::pair<llvm::Value*, int64_t>, 4> terms;  // Narrower ones are sign-extended.
  int64_t displacement = 0;
  bool is_narrow = false;  // The sum holds modulo 2^32 only.

  bool DiffersByConstant(const AddressForm& other) const;
};

// `small_buffers` is LaunchAssumptions::small_buffers.
AddressForm DecomposeAddress(llvm::Value* pointer, const llvm::DataLayout& layout, bool small_buffers);

}  // namespace heddle::analysis
