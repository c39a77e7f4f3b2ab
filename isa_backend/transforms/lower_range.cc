#include "isa_backend/transforms/lower_range.h"

#include "isa_backend/abi/implicit_arguments.h"
#include "isa_backend/ir/primitives.h"
#include "isa_backend/transforms/bind_arguments.h"

namespace heddle::transforms {
namespace {

using ir::Primitive;

llvm::Value* InRegion(llvm::IRBuilderBase& builder, const KernelAbi& abi, Primitive primitive, llvm::CallInst& call) {
  const auto read = [&](uint64_t field) {
    const uint64_t offset = abi.arguments.back().offset + field + ir::LiteralOperand(call) * sizeof(uint64_t);
    return builder.CreateLoad(call.getType(), AddressInBlock(builder, abi, offset));
  };
  switch (primitive) {
    case Primitive::kGlobalOffset:
      return read(offsetof(WholeRange, global_offset));
    case Primitive::kGlobalSize:
      return read(offsetof(WholeRange, global_size));
    case Primitive::kNumGroups:
      return read(offsetof(WholeRange, num_groups));
    case Primitive::kEnqueuedLocalSize:
      return read(offsetof(WholeRange, local_size));
    case Primitive::kGroupId:
      return builder.CreateNUWAdd(builder.Insert(call.clone()), read(offsetof(WholeRange, first_group)));
    default:
      return nullptr;
  }
}

}  // namespace

void LowerRange(llvm::Function& function, const KernelAbi& abi, bool is_region) {
  ir::ReplacePrimitives(function,
                        [&](llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) -> llvm::Value* {
                          if (is_region) return InRegion(builder, abi, primitive, call);
                          if (primitive != Primitive::kEnqueuedLocalSize) return nullptr;
                          return ir::CallPrimitive(builder, Primitive::kLocalSize, ir::LiteralOperand(call));
                        });
}

}  // namespace heddle::transforms
