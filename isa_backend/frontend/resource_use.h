#pragma once

#include <cstdint>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

namespace heddle::frontend {

// What a function needs, with everything that it calls.
struct ResourceUse {
  llvm::SmallSetVector<llvm::GlobalVariable*, 4> local_variables;
  uint64_t private_bytes = 0;  // Along the deepest chain of calls.
  uint64_t instructions = 0;   // With calls inlined. Only arithmetic and returns count, since much else is temporary.
  bool prints = false;
  bool observes_groups = false;
  bool uses_program_variables = false;
  const llvm::Function* recursive_function = nullptr;  // One, if there are any.
};

// Reads each function once, however many kernels share it.
class ResourceAnalysis {
 public:
  // The result is valid until the next call.
  const ResourceUse& Of(llvm::Function& function);

 private:
  llvm::DenseMap<const llvm::Function*, ResourceUse> finished_;
};

}  // namespace heddle::frontend
