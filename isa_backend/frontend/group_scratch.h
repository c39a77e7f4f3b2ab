// The local memory through which work-group collectives exchange values. It counts as a __local variable of every
// kernel that calls one, although only the builtin library refers to it.
#pragma once

#include "isa_backend/ir/address_space.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace heddle::frontend {

// One for each sub-group of the largest work-group: 4096 work-items in sub-groups of eight.
inline constexpr unsigned kGroupScratchSlots = 512;

inline bool NeedsGroupScratch(llvm::StringRef builtin_symbol) {
  return builtin_symbol.contains("work_group_") && !builtin_symbol.contains("async_") &&
         !builtin_symbol.contains("barrier");
}

// Adds the variable on first use.
inline llvm::GlobalVariable& GroupScratch(llvm::Module& module) {
  constexpr char kName[] = "heddle.group_scratch";
  if (llvm::GlobalVariable* existing = module.getNamedGlobal(kName)) return *existing;
  auto* type = llvm::ArrayType::get(llvm::Type::getInt64Ty(module.getContext()), kGroupScratchSlots);
  return *new llvm::GlobalVariable(module, type, /*isConstant=*/false, llvm::GlobalValue::InternalLinkage,
                                   llvm::UndefValue::get(type), kName,
                                   /*InsertBefore=*/nullptr, llvm::GlobalValue::NotThreadLocal, ir::kLocal);
}

}  // namespace heddle::frontend
