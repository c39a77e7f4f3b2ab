// Expresses a kernel's ids in terms of those that a layout steps through.
#pragma once

#include "isa_backend/cpu/layout.h"
#include "llvm/IR/Function.h"

namespace heddle::cpu {

// Derives sub-group ids from local ids or, in a flat layout, local and global ids from the sub-group's. `layout.lanes`
// is the sub-group size.
void LowerSubGroupIds(llvm::Function& kernel, const Layout& layout);

// Puts a new entry block in front that computes whether the work-item exists, and returns that value. Returns null
// if every step is full.
llvm::Value* AddExistenceTest(llvm::Function& kernel, const Layout& layout);

// Emits the global id less the offset.
llvm::Value* IdInGrid(llvm::IRBuilderBase& builder, unsigned dimension);

// Emits the size of a work-group as the layout sees it.
llvm::Value* GroupExtent(llvm::IRBuilderBase& builder, const Layout& layout, unsigned dimension);

}  // namespace heddle::cpu
