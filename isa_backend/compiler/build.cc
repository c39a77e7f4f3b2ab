// From source to a program binary that holds IR.
#include <memory>

#include "isa_backend/builtins/linker.h"
#include "isa_backend/builtins/printf.h"
#include "isa_backend/compiler/compiler.h"
#include "isa_backend/compiler/logging_context.h"
#include "isa_backend/frontend/apply_options.h"
#include "isa_backend/frontend/check_limits.h"
#include "isa_backend/frontend/kernels.h"
#include "isa_backend/frontend/location.h"
#include "isa_backend/frontend/options.h"
#include "isa_backend/frontend/parse.h"
#include "isa_backend/frontend/program_variables.h"
#include "isa_backend/ir/pointer_width.h"
#include "isa_backend/spirv/binary.h"
#include "isa_backend/spirv/reader.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Linker/Linker.h"
#include "platform/base/status_macros.h"

namespace heddle::compiler {
namespace {

using Module = std::unique_ptr<llvm::Module>;

// Wider pointers than the device needs do no harm.
absl::Status CheckPointers(const llvm::Module& module, unsigned device_bits) {
  if (ir::PointerBits(module) >= device_bits) return absl::OkStatus();
  return absl::InvalidArgumentError("error: the program has 32-bit pointers, and the device 64-bit addresses");
}

// One build. Each failure is in the log by the time it is returned.
class Builder {
 public:
  explicit Builder(const TargetInfo& target) : target_(target) {}

  BuildResult Result(absl::StatusOr<ProgramBinary> binary) { return {std::move(binary), std::move(log_)}; }

  absl::StatusOr<frontend::Options> Checked(absl::StatusOr<frontend::Options> options) {
    if (!options.ok()) log_ += "error: " + std::string(options.status().message()) + "\n";
    return options;
  }

  absl::StatusOr<ProgramBinary> FromSource(const frontend::Source& source, std::string_view option_text,
                                           BinaryKind kind) {
    ASSIGN_OR_RETURN(const frontend::Options options, Checked(frontend::ParseBuildOptions(target_, option_text)));
    RETURN_IF_ERROR(Logged(frontend::CheckSourceSize(source.main.name, source.main.text.size())));
    for (const frontend::SourceFile& header : source.headers)
      RETURN_IF_ERROR(Logged(frontend::CheckSourceSize(header.name, header.text.size())));
    if (spirv::IsSpirv(source.main.text)) {
      const absl::StatusOr<Module> module = spirv::Read(context_, source.main.text);
      if (!module.ok()) return Failure(source.main.name + ": error: " + std::string(module.status().message()));
      frontend::AllowStandardError(**module, options);
      frontend::MarkGroupUniformity(**module, options);
      return PackageWithinLimits(**module, kind);
    }
    const Module module = frontend::ParseOpenClC(context_, target_, source, options, log_);
    if (!module) return Failure("");
    return PackageWithinLimits(*module, kind);
  }

  absl::StatusOr<ProgramBinary> FromParts(std::span<const ProgramBinary* const> inputs, std::string_view option_text) {
    ASSIGN_OR_RETURN(const frontend::Options options, Checked(frontend::ParseLinkOptions(option_text)));
    if (inputs.empty()) return Failure("error: there is nothing to link");
    ASSIGN_OR_RETURN(const Module whole, Read(*inputs.front()));
    llvm::Linker linker(*whole);
    for (const ProgramBinary* input : inputs.subspan(1)) {
      ASSIGN_OR_RETURN(Module part, Read(*input));
      if (ir::PointerBits(*part) != ir::PointerBits(*whole))
        return Failure("error: the programs differ in the width of their pointers");
      if (linker.linkInModule(std::move(part))) return Failure(context_.errors());
    }
    return PackageWithinLimits(*whole, options.create_library ? BinaryKind::kLibrary : BinaryKind::kExecutable);
  }

  absl::StatusOr<ProgramBinary> FromBinary(const ProgramBinary& binary, std::string_view option_text) {
    RETURN_IF_ERROR(Checked(frontend::ParseBuildOptions(target_, option_text)).status());
    if (binary.kind == BinaryKind::kExecutable && HasNativeCode(target_, binary)) return binary;
    ASSIGN_OR_RETURN(const Module module, Read(binary));
    return Package(*module, BinaryKind::kExecutable);
  }

 private:
  absl::Status Failure(const std::string& diagnostics) {
    log_ += diagnostics;
    if (!log_.empty() && log_.back() != '\n') log_ += '\n';
    return absl::FailedPreconditionError("the program does not build");
  }

  template <typename T>
  absl::StatusOr<T> Logged(absl::StatusOr<T> result, const char* prefix = "") {
    if (!result.ok()) return Failure(prefix + std::string(result.status().message()));
    return result;
  }

  absl::Status Logged(const absl::Status& status) {
    return status.ok() ? status : Failure(std::string(status.message()));
  }

  absl::StatusOr<Module> Read(const ProgramBinary& binary) {
    if (binary.architecture != target_.architecture) return Failure("error: the binary is for another kind of device");
    if (binary.bitcode.empty()) return Failure("error: the binary holds edited code, and no IR to build from");
    auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(binary.bitcode, "program"), context_);
    if (!module) return Failure("error: " + llvm::toString(module.takeError()));
    return std::move(*module);
  }

  absl::Status CheckAllDefined(const llvm::Module& module) {
    std::string errors;
    for (const llvm::Function* function : builtins::UndefinedDeclarations(module, target_)) {
      errors += frontend::ErrorAt(*function, "undefined function '" + llvm::demangle(function->getName()) + "'") + "\n";
    }
    for (const llvm::GlobalVariable& variable : module.globals()) {
      if (variable.isDeclaration() && !variable.use_empty())
        errors += "error: undefined variable '" + variable.getName().str() + "'\n";
    }
    return errors.empty() ? absl::OkStatus() : Failure(errors);
  }

  absl::StatusOr<ProgramBinary> Package(llvm::Module& module, BinaryKind kind) {
    RETURN_IF_ERROR(Logged(CheckPointers(module, target_.pointer_bits)));
    ProgramBinary binary = {.kind = kind, .architecture = target_.architecture};
    if (kind == BinaryKind::kExecutable) {
      ASSIGN_OR_RETURN(binary.variables, Logged(frontend::LayOutProgramVariables(module), "error: "));
      ASSIGN_OR_RETURN(binary.kernels, Logged(frontend::DescribeKernels(module, target_)));
      ASSIGN_OR_RETURN(binary.printf_strings, Logged(builtins::LowerPrintf(module)));
      RETURN_IF_ERROR(CheckAllDefined(module));
    }
    llvm::raw_string_ostream stream(binary.bitcode);
    llvm::WriteBitcodeToFile(module, stream);
    return binary;
  }

  // Not for a saved executable, whose other kernels may still run where one cannot.
  absl::StatusOr<ProgramBinary> PackageWithinLimits(llvm::Module& module, BinaryKind kind) {
    ASSIGN_OR_RETURN(ProgramBinary binary, Package(module, kind));
    RETURN_IF_ERROR(Logged(frontend::CheckLimits(module, binary.kernels, target_)));
    return binary;
  }

  const TargetInfo& target_;
  LoggingContext context_;
  std::string log_;
};

}  // namespace

absl::Status CheckSpirv(std::string_view bytes, unsigned pointer_bits) {
  RETURN_IF_ERROR(frontend::CheckSourceSize("SPIR-V", bytes.size()));
  LoggingContext context;
  ASSIGN_OR_RETURN(const Module module, spirv::Read(context, bytes));
  return CheckPointers(*module, pointer_bits);
}

BuildResult Compile(const TargetInfo& target, const frontend::Source& source, std::string_view options) {
  Builder builder(target);
  return builder.Result(builder.FromSource(source, options, BinaryKind::kObject));
}

BuildResult Link(const TargetInfo& target, std::span<const ProgramBinary* const> inputs, std::string_view options) {
  Builder builder(target);
  return builder.Result(builder.FromParts(inputs, options));
}

BuildResult Build(const TargetInfo& target, const frontend::Source& source, std::string_view options) {
  Builder builder(target);
  return builder.Result(builder.FromSource(source, options, BinaryKind::kExecutable));
}

BuildResult Rebuild(const TargetInfo& target, const ProgramBinary& binary, std::string_view options) {
  Builder builder(target);
  return builder.Result(builder.FromBinary(binary, options));
}

}  // namespace heddle::compiler
