#include "isa_backend/transforms/extract_kernel.h"

#include <string>

#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

namespace heddle::transforms {
namespace {

absl::Status Unreadable(llvm::Error error) {
  return absl::DataLossError("the program's IR cannot be read: " + llvm::toString(std::move(error)));
}

}  // namespace

absl::StatusOr<std::unique_ptr<llvm::Module>> ExtractKernel(llvm::LLVMContext& context, std::string_view bitcode,
                                                            std::string_view kernel_name) {
  auto lazy = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, "program"), context);
  if (!lazy) return Unreadable(lazy.takeError());
  std::unique_ptr<llvm::Module> module = std::move(*lazy);
  llvm::Function* kernel = module->getFunction(kernel_name);
  if (!kernel) return absl::NotFoundError("the program has no kernel named " + std::string(kernel_name));

  llvm::SetVector<llvm::Function*> reached;
  reached.insert(kernel);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (llvm::Error error = reached[next]->materialize()) return Unreadable(std::move(error));
    for (llvm::Instruction& instruction : llvm::instructions(reached[next])) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (auto* callee = call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr)
        reached.insert(callee);
    }
  }
  for (llvm::Function& function : *module) {
    if (!reached.contains(&function)) function.deleteBody();
  }
  if (llvm::Error error = module->materializeAll()) return Unreadable(std::move(error));
  for (llvm::Function& function : llvm::make_early_inc_range(*module)) {
    if (!reached.contains(&function) && function.use_empty()) function.eraseFromParent();
  }
  return module;
}

}  // namespace heddle::transforms
