#include "isa_backend/nvptx/machine.h"

#include <memory>
#include <mutex>

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

namespace heddle::nvptx {
namespace {

std::unique_ptr<llvm::TargetMachine> CreateMachine(const TargetInfo& target) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  const llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  const llvm::Target* nvptx = llvm::TargetRegistry::lookupTarget(triple, error);
  return std::unique_ptr<llvm::TargetMachine>(
      nvptx->createTargetMachine(triple, target.processor, target.processor_features, {}, std::nullopt));
}

}  // namespace

absl::StatusOr<std::string> Emit(llvm::Module& module, const TargetInfo& target, bool as_llvm) {
  const std::unique_ptr<llvm::TargetMachine> machine = CreateMachine(target);
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  if (as_llvm) {
    stream << module;
    return std::string(text);
  }
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile))
    return absl::InternalError("LLVM cannot emit PTX");
  passes.run(module);
  return std::string(text);
}

}  // namespace heddle::nvptx
