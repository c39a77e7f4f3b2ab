#include "isa_backend/transforms/lower_images.h"

#include <cstddef>

#include "isa_backend/abi/image.h"
#include "isa_backend/ir/opaque.h"
#include "isa_backend/ir/primitives.h"
#include "isa_backend/transforms/bind_arguments.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::transforms {
namespace {

class Lowering {
 public:
  Lowering(const KernelAbi& abi, const LaunchAssumptions& assumptions) : abi_(abi), assumptions_(assumptions) {}

  // What `accessor` gives for `opaque`, computed where that is defined. Null if it cannot be traced to its origin.
  llvm::Value* Access(llvm::Function& accessor, llvm::Value& opaque) {
    if (llvm::Value* known = results_.lookup({&accessor, &opaque})) return known;
    if (llvm::isa<llvm::UndefValue>(opaque)) return llvm::Constant::getNullValue(accessor.getReturnType());
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&opaque)) return AccessEach(accessor, *phi);
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&opaque)) {
      llvm::Value* if_true = Access(accessor, *select->getTrueValue());
      llvm::Value* if_false = Access(accessor, *select->getFalseValue());
      if (!if_true || !if_false) return nullptr;
      return results_[{&accessor, &opaque}] =
                 llvm::IRBuilder<>(select).CreateSelect(select->getCondition(), if_true, if_false);
    }
    auto* origin = llvm::dyn_cast<llvm::CallInst>(&opaque);
    return origin ? results_[{&accessor, &opaque}] = AccessOrigin(accessor.getName(), *origin) : nullptr;
  }

 private:
  llvm::Value* AccessEach(llvm::Function& accessor, llvm::PHINode& phi) {
    llvm::PHINode* result = llvm::IRBuilder<>(&phi).CreatePHI(accessor.getReturnType(), phi.getNumIncomingValues());
    results_[{&accessor, &phi}] = result;
    for (const llvm::Use& incoming : phi.incoming_values()) {
      llvm::Value* value = Access(accessor, *incoming);
      if (!value) return nullptr;
      result->addIncoming(value, phi.getIncomingBlock(incoming));
    }
    return result;
  }

  llvm::Value* AccessOrigin(llvm::StringRef accessor, llvm::CallInst& origin) const {
    if (origin.getCalledFunction()->getName() == ir::kSamplerInitialiser) return origin.getArgOperand(0);
    llvm::IRBuilder<> builder(&origin);
    const unsigned index = ir::LiteralOperand(origin);
    const uint32_t offset = abi_.arguments[index].offset;
    static_assert(offsetof(ImageDescriptor, address) == 0, "an image is read from the block as a buffer is");
    if (accessor.contains("texels")) return ir::CallPrimitive(builder, ir::Primitive::kGlobalBuffer, index);
    if (accessor.contains("descriptor")) return AddressInBlock(builder, abi_, offset);

    for (const auto& [argument, bits] : assumptions_.formats_and_samplers) {
      if (argument == index) return builder.getInt32(bits);
    }
    const bool is_image = abi_.arguments[index].kind == ArgumentKind::kImage;
    return builder.CreateLoad(
        builder.getInt32Ty(),
        AddressInBlock(builder, abi_, offset + (is_image ? offsetof(ImageDescriptor, format) : 0)));
  }

  const KernelAbi& abi_;
  const LaunchAssumptions& assumptions_;
  llvm::DenseMap<std::pair<llvm::Function*, llvm::Value*>, llvm::Value*> results_;
};

}  // namespace

bool IsTexelFunction(const llvm::Function& function) { return function.getName().contains("__texel_"); }

absl::Status LowerImages(llvm::Function& function, const KernelAbi& abi, const LaunchAssumptions& assumptions) {
  llvm::SmallVector<llvm::CallInst*> accesses;
  llvm::SmallVector<llvm::Instruction*> opaque_values;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (instruction.getType()->isTargetExtTy()) {
      opaque_values.push_back(&instruction);
    } else if (call && !call->isInlineAsm() && ir::IsOpaqueOperation(*call->getCalledFunction())) {
      accesses.push_back(call);
    }
  }

  Lowering lowering(abi, assumptions);
  for (llvm::CallInst* access : accesses) {
    llvm::Value* value = lowering.Access(*access->getCalledFunction(), *access->getArgOperand(0));
    if (!value) return absl::UnimplementedError("the kernel keeps an image or a sampler in memory");
    access->replaceAllUsesWith(value);
    access->eraseFromParent();
  }
  for (llvm::Instruction* value : opaque_values) {
    value->replaceAllUsesWith(llvm::PoisonValue::get(value->getType()));
    value->eraseFromParent();
  }
  return absl::OkStatus();
}

}  // namespace heddle::transforms
