#include "isa_backend/compiler/logging_context.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/raw_ostream.h"

namespace heddle::compiler {

LoggingContext::LoggingContext() {
  setDiscardValueNames(true);
  setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo* diagnostic, void* self) {
        LoggingContext& context = *static_cast<LoggingContext*>(self);
        if (diagnostic->getSeverity() != llvm::DS_Error) {
          if (context.on_note) context.on_note(*diagnostic);
          return;
        }
        llvm::raw_string_ostream stream(context.errors_);
        llvm::DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer << "error: ");
        stream << "\n";
      },
      this);
}

}  // namespace heddle::compiler
