#include "isa_backend/nvptx/entry.h"

#include <cstddef>

#include "isa_backend/abi/cuda_entry.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/nvptx/place_items.h"
#include "isa_backend/transforms/bind_arguments.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

namespace heddle::nvptx {
namespace {

namespace op = llvm::Intrinsic;
using ir::Primitive;
using llvm::Value;

constexpr op::ID kThreadIndex[] = {op::nvvm_read_ptx_sreg_tid_x, op::nvvm_read_ptx_sreg_tid_y,
                                   op::nvvm_read_ptx_sreg_tid_z};
constexpr op::ID kBlockIndex[] = {op::nvvm_read_ptx_sreg_ctaid_x, op::nvvm_read_ptx_sreg_ctaid_y,
                                  op::nvvm_read_ptx_sreg_ctaid_z};

void PassByValue(llvm::Argument& parameter, uint64_t bytes, llvm::Align alignment) {
  llvm::AttrBuilder attributes(parameter.getContext());
  attributes.addByValAttr(llvm::ArrayType::get(llvm::Type::getInt8Ty(parameter.getContext()), bytes));
  // Without the last, taking an address in it would make each thread copy it.
  attributes.addAlignmentAttr(alignment).addAttribute("nvvm.grid_constant");
  parameter.addAttrs(attributes);
}

llvm::Function& DeclareEntry(llvm::Module& module, const Layout& layout, const transforms::KernelRequest& request) {
  llvm::IRBuilder<> builder(module.getContext());
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()}, false);
  auto* entry = llvm::Function::Create(type, llvm::Function::ExternalLinkage, CudaEntryName(request.abi.name), module);
  entry->setCallingConv(llvm::CallingConv::PTX_Kernel);
  entry->setConvergent();
  entry->setDoesNotThrow();
  PassByValue(*entry->getArg(0), request.abi.argument_block_bytes, llvm::Align(kMaxTypeAlignment));
  PassByValue(*entry->getArg(1), sizeof(CudaGridSlice), llvm::Align::Of<CudaGridSlice>());
  // This limits the registers, so that every launch fits.
  const std::optional<Extent>& unit = layout.threads ? layout.threads : request.assumptions.local_size;
  entry->addFnAttr("nvvm.maxntid",
                   std::to_string(unit ? Volume(*unit) * layout.max_units_per_block : kMaxBlockThreads));
  if (layout.SpendsRegisters()) entry->addFnAttr("nvvm.minctasm", "1");
  return *entry;
}

class Registers {
 public:
  Registers(llvm::Function& entry, const Layout& layout, const LaunchAssumptions& assumptions)
      : entry_(entry), layout_(layout), assumptions_(assumptions) {}

  Value* Lower(llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) {
    switch (primitive) {
      case Primitive::kArguments:
        return builder.CreateAddrSpaceCast(entry_.getArg(0), call.getType());
      case Primitive::kLocalMemory:
        return LocalMemory(builder);
      case Primitive::kLocalId:
        return builder.CreateZExt(builder.CreateIntrinsic(kThreadIndex[ir::LiteralOperand(call)], {}), call.getType());
      case kThreadInUnit:
        return Below(builder.CreateIntrinsic(kThreadIndex[0], {}), Volume(*layout_.threads));
      case kUnitIndex:
        return UnitIndex(builder, ir::LiteralOperand(call));
      default:
        return nullptr;
    }
  }

 private:
  Value* ReadSlice(llvm::IRBuilderBase& builder, llvm::Type* type, size_t offset) const {
    return builder.CreateLoad(type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), entry_.getArg(1), offset));
  }

  Value* LocalMemory(llvm::IRBuilderBase& builder) {
    if (!shared_) {
      shared_ = new llvm::GlobalVariable(*entry_.getParent(), llvm::ArrayType::get(builder.getInt8Ty(), 0),
                                         /*isConstant=*/false, llvm::GlobalValue::ExternalLinkage, nullptr,
                                         "__local_memory", nullptr, llvm::GlobalValue::NotThreadLocal, ir::kLocal);
      shared_->setAlignment(llvm::Align(kMaxTypeAlignment));
    }
    if (layout_.max_units_per_block == 1) return shared_;
    Value* pitch = ReadSlice(builder, builder.getInt32Ty(), offsetof(CudaGridSlice, local_memory_pitch));
    Value* offset = builder.CreateMul(builder.CreateIntrinsic(kThreadIndex[1], {}), pitch);
    return builder.CreatePtrAdd(shared_, builder.CreateZExt(offset, builder.getInt64Ty()));
  }

  Value* UnitIndex(llvm::IRBuilderBase& builder, unsigned dimension) const {
    const auto wide = [&](op::ID special_register) {
      return builder.CreateZExt(builder.CreateIntrinsic(special_register, {}), builder.getInt64Ty());
    };
    Value* index = wide(kBlockIndex[dimension]);
    const uint64_t bound = assumptions_.small_grid ? kSmallGridLimit : UINT64_MAX;
    if ((assumptions_.global_size ? (*assumptions_.global_size)[dimension] : bound) > kMaxCudaGrid[dimension]) {
      index = builder.CreateAdd(index, ReadSlice(builder, builder.getInt64Ty(),
                                                 offsetof(CudaGridSlice, first_block) + dimension * sizeof(uint64_t)));
    }
    if (dimension > 0 || layout_.max_units_per_block == 1) return index;
    return builder.CreateAdd(builder.CreateMul(index, wide(op::nvvm_read_ptx_sreg_ntid_y)), wide(kThreadIndex[1]));
  }

  llvm::Function& entry_;
  const Layout& layout_;
  const LaunchAssumptions& assumptions_;
  llvm::GlobalVariable* shared_ = nullptr;
};

}  // namespace

llvm::Function& BuildEntry(llvm::Function& kernel, const Layout& layout, const transforms::KernelRequest& request) {
  // CUDA's constant bank cannot be given a buffer, so these are read as global memory.
  ir::ReplacePrimitives(kernel, [](llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) -> Value* {
    if (primitive != Primitive::kConstantBuffer) return nullptr;
    return builder.CreateAddrSpaceCast(ir::CallPrimitive(builder, Primitive::kGlobalBuffer, ir::LiteralOperand(call)),
                                       call.getType());
  });
  transforms::ReadArgumentBlock(kernel, request.abi);

  llvm::Function& entry = DeclareEntry(*kernel.getParent(), layout, request);
  entry.splice(entry.end(), &kernel);
  kernel.eraseFromParent();
  Registers registers(entry, layout, request.assumptions);
  ir::ReplacePrimitives(entry, [&](llvm::IRBuilderBase& builder, Primitive primitive, llvm::CallInst& call) {
    return registers.Lower(builder, primitive, call);
  });
  return entry;
}

}  // namespace heddle::nvptx
