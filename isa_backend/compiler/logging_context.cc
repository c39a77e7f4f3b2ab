#include "isa_backend/compiler/logging_context.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/raw_ostream.h"

namespace heddle::compiler {

LoggingContext::LoggingContext() {
  setDiscardValueNames(true);
  setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo* diagnostic, void* errors) {
        if (diagnostic->getSeverity() != llvm::DS_Error) return;
        llvm::raw_string_ostream stream(*static_cast<std::string*>(errors));
        llvm::DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer << "error: ");
        stream << "\n";
      },
      &errors_);
}

}  // namespace heddle::compiler
