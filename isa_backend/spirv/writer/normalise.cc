#include "isa_backend/spirv/writer/normalise.h"

#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "isa_backend/ir/initial_value.h"
#include "isa_backend/spirv/image_numbers.h"
#include "isa_backend/transforms/pass_runner.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "platform/base/status_macros.h"

namespace heddle::spirv {
namespace {

using llvm::GlobalVariable;
using Builder = llvm::IRBuilder<llvm::NoFolder>;

// Addresses in initial values translate only as integers, and only if they are those of whole variables. So each
// variable that holds one becomes an array of words.
class Flattener {
 public:
  absl::Status Flatten(GlobalVariable& variable) {
    if (!variable.hasInitializer() || !variable.getInitializer()->needsRelocation()) return absl::OkStatus();
    if (const auto [state, is_new] = is_done_.try_emplace(&variable, false); !is_new) {
      return state->second ? absl::OkStatus() : Refusal(variable, "leads back to its own address");
    }
    const llvm::DataLayout& layout = variable.getDataLayout();
    std::string bytes;
    std::map<uint64_t, GlobalVariable*> targets;
    const auto relocate = [&](const GlobalVariable& target, uint64_t offset) -> absl::StatusOr<uint64_t> {
      if (offset % layout.getPointerSize() != 0) return Refusal(variable, "holds a misaligned pointer");
      RETURN_IF_ERROR(Flatten(*(targets[offset] = const_cast<GlobalVariable*>(&target))));
      return 0;
    };
    RETURN_IF_ERROR(ir::WriteInitialValue(variable, 0, bytes, relocate));
    bytes.resize(llvm::alignTo(layout.getTypeAllocSize(variable.getValueType()), layout.getPointerSize()));
    variable.setAlignment(std::max(layout.getPreferredAlign(&variable), layout.getPointerABIAlignment(0)));
    ASSIGN_OR_RETURN(llvm::Constant * words, Words(variable, bytes, targets));
    variable.replaceInitializer(words);
    is_done_[&variable] = true;
    return absl::OkStatus();
  }

 private:
  static absl::Status Refusal(const GlobalVariable& variable, const std::string& reason) {
    return absl::UnimplementedError("cannot write the initial value of '" + variable.getName().str() +
                                    "' as SPIR-V, since it " + reason);
  }

  static absl::StatusOr<llvm::Constant*> Words(const GlobalVariable& variable, const std::string& bytes,
                                               const std::map<uint64_t, GlobalVariable*>& targets) {
    llvm::IntegerType* type = variable.getDataLayout().getIntPtrType(variable.getContext());
    const unsigned word_bytes = type->getBitWidth() / 8;
    std::vector<llvm::Constant*> words;
    for (uint64_t offset = 0; offset < bytes.size(); offset += word_bytes) {
      uint64_t word = 0;
      std::memcpy(&word, &bytes[offset], word_bytes);
      const auto target = targets.find(offset);
      if (target != targets.end() && word != 0) return Refusal(variable, "points past the start of another variable");
      words.push_back(target == targets.end() ? llvm::ConstantInt::get(type, word)
                                              : llvm::ConstantExpr::getPtrToInt(target->second, type));
    }
    return llvm::ConstantArray::get(llvm::ArrayType::get(type, words.size()), words);
  }

  llvm::DenseMap<const GlobalVariable*, bool> is_done_;
};

bool IndexesStruct(const llvm::GetElementPtrInst& address) {
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    if (step.isStruct()) return true;
  }
  return false;
}

// The index of a struct's first member would be an OpConstantNull, which is not allowed there.
void CountInBytes(llvm::GetElementPtrInst& address) {
  Builder builder(&address);
  llvm::Value* offset = llvm::emitGEPOffset(&builder, address.getDataLayout(), &address);
  address.replaceAllUsesWith(builder.CreatePtrAdd(address.getPointerOperand(), offset, "", address.getNoWrapFlags()));
  address.eraseFromParent();
}

void NameParameters(llvm::Function& kernel) {
  const llvm::MDNode* names = kernel.getMetadata("kernel_arg_name");
  if (!names) return;
  for (llvm::Argument& parameter : kernel.args())
    parameter.setName(llvm::cast<llvm::MDString>(names->getOperand(parameter.getArgNo()))->getString());
}

// printf takes pointers to characters, and not to arrays of them.
void DecayStrings(llvm::CallInst& call) {
  Builder builder(&call);
  for (llvm::Use& argument : call.args()) {
    if (auto* text = llvm::dyn_cast<GlobalVariable>(argument); text && text->getValueType()->isArrayTy())
      argument = builder.CreateConstInBoundsGEP2_64(text->getValueType(), text, 0, 0);
  }
}

// The call becomes a bare OpImageQueryFormat, which numbers the types from zero.
void RenumberChannelType(llvm::CallInst& call) {
  Builder builder(call.getNextNode());
  llvm::Value* sum = builder.CreateAdd(&call, builder.getInt32(kFirstChannelType));
  call.replaceUsesWithIf(sum, [&](const llvm::Use& use) { return use.getUser() != sum; });
}

}  // namespace

absl::Status Normalise(llvm::Module& module) {
  // Clang's kernels are stubs that call their bodies.
  for (llvm::Function& function : module) {
    if (!function.getName().starts_with("__clang_ocl_kern_imp_") || function.isDeclaration()) continue;
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  transforms::PassRunner().Run(module, "always-inline,function(sroa,simplifycfg),globaldce");

  for (GlobalVariable& variable : module.globals()) llvm::convertUsersOfConstantsToInstructions({&variable});
  Flattener flattener;
  for (GlobalVariable& variable : module.globals()) RETURN_IF_ERROR(flattener.Flatten(variable));
  for (llvm::Function& function : module) {
    NameParameters(function);
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
        if (IndexesStruct(*address)) CountInBytes(*address);
      } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        if (call->isInlineAsm()) return absl::UnimplementedError("SPIR-V cannot express inline assembly");
        const llvm::StringRef callee = call->getCalledOperand()->getName();
        if (callee == "printf") DecayStrings(*call);
        if (callee.starts_with("_Z27get_image_channel_data_type")) RenumberChannelType(*call);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace heddle::spirv
