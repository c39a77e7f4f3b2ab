// What the parts of instruction selection share.
#pragma once

#include "isa_backend/gen/lowering/lower.h"
#include "isa_backend/gen/select/flags.h"
#include "isa_backend/gen/select/values.h"

namespace heddle::gen::select {

struct Context {
  const lowering::Grid& grid;
  const analysis::ShapeAnalysis& shapes;
  machine::Builder& builder;
  Values& values;
  Flags& flags;
};

// Each of these returns whether the instruction was one of its own.
bool SelectIntegerOperation(const Context& context, const llvm::Instruction& instruction);
bool SelectFloatOperation(const Context& context, const llvm::Instruction& instruction);
bool SelectCollective(const Context& context, const llvm::Instruction& instruction);
// Memory accesses, fences and barriers.
bool SelectMessage(const Context& context, const llvm::Instruction& instruction);

}  // namespace heddle::gen::select
