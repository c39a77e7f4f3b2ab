#include "isa_backend/spirv/writer/writer.h"

#include <memory>
#include <mutex>

#include "isa_backend/frontend/large_stack.h"
#include "isa_backend/spirv/writer/normalise.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "platform/base/status_macros.h"

namespace heddle::spirv {
namespace {

void SetUpBackend() {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  // A module declares only those that it uses.
  constexpr const char* kArguments[] = {
      "",
      "--spirv-ext=+SPV_INTEL_subgroups,+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,"
      "+SPV_KHR_linkonce_odr,+SPV_KHR_subgroup_rotate"};
  llvm::cl::ParseCommandLineOptions(std::size(kArguments), kArguments);
  llvm::CrashRecoveryContext::Enable();
}

absl::StatusOr<std::string> Emit(llvm::Module& module) {
  const llvm::Triple triple("spirv" + llvm::Twine(module.getDataLayout().getPointerSizeInBits()) +
                            "v1.4-unknown-unknown");
  std::string error;
  const std::unique_ptr<llvm::TargetMachine> machine(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, "", "", {}, std::nullopt, std::nullopt, llvm::CodeGenOptLevel::None));
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());

  llvm::SmallString<0> words;
  llvm::raw_svector_ostream stream(words);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
  if (!llvm::CrashRecoveryContext().RunSafely([&] { passes.run(module); }))
    return absl::InternalError("LLVM's SPIR-V back end cannot translate this program");
  return std::string(words);
}

absl::StatusOr<std::string> Translate(std::string_view bitcode) {
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, "program"), context);
  if (!module) return absl::InvalidArgumentError(llvm::toString(module.takeError()));
  RETURN_IF_ERROR(Normalise(**module));
  return Emit(**module);
}

}  // namespace

absl::StatusOr<std::string> Write(std::string_view bitcode) {
  static std::once_flag set_up;
  std::call_once(set_up, SetUpBackend);
  absl::StatusOr<std::string> result;
  RETURN_IF_ERROR(frontend::RunOnLargeStack([&] { result = Translate(bitcode); }));
  return result;
}

}  // namespace heddle::spirv
