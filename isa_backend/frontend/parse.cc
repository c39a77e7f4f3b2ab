#include "isa_backend/frontend/parse.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "clang/AST/Decl.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "isa_backend/abi/limits.h"
#include "isa_backend/frontend/apply_options.h"
#include "isa_backend/frontend/builtin_declarations.h"
#include "isa_backend/frontend/clang_arguments.h"
#include "isa_backend/frontend/large_stack.h"
#include "isa_backend/frontend/location.h"
#include "isa_backend/frontend/opencl_c_base.h"
#include "isa_backend/frontend/ptx_constraints.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace heddle::frontend {
namespace {

constexpr char kBaseHeaderPath[] = "/<heddle>/opencl-c-base.h";
constexpr char kPreludePath[] = "/<heddle>/prelude.h";
// The pragma allows `static` and `extern` before OpenCL C 1.2, as other drivers do.
constexpr char kPrelude[] =
    "#pragma clang system_header\n"
    "#include \"opencl-c-base.h\"\n"
    "#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable\n";

// Ends the input with an error before its length can exhaust memory, or its nesting the stack. The parser's own depth
// shows in the stack pointer. It reads a chain such as a+b+c in a loop, but later stages recurse on it, so those are
// counted.
class SizeGuard {
 public:
  explicit SizeGuard(clang::DiagnosticsEngine& diagnostics) : diagnostics_(diagnostics) {}

  void operator()(const clang::Token& token) {
    const bool separates = token.isOneOf(clang::tok::semi, clang::tok::comma, clang::tok::l_brace);
    chain_tokens_ = separates ? 0 : chain_tokens_ + 1;
    if (++tokens_ > kMaxTokens) Stop(token, "the source expands to over %0 tokens", kMaxTokens);
    if (chain_tokens_ > kMaxTokensInExpression)
      Stop(token, "code is nested too deeply: an expression has over %0 tokens", kMaxTokensInExpression);
    if (stack_base_ - StackPointer() > kMaxParserStackBytes)
      Stop(token, "code is nested too deeply for the parser's %0 MiB of stack", kMaxParserStackBytes >> 20);
    if (stopped_ && !token.isAnnotation()) const_cast<clang::Token&>(token).setKind(clang::tok::eof);
  }

 private:
  static constexpr intptr_t kMaxParserStackBytes = kLargeStackBytes / 4;

  void Stop(const clang::Token& token, llvm::StringRef format, unsigned limit) {
    if (std::exchange(stopped_, true)) return;
    const unsigned id = diagnostics_.getDiagnosticIDs()->getCustomDiagID(clang::DiagnosticIDs::Fatal, format);
    diagnostics_.Report(token.getLocation(), id) << limit;
  }

  static intptr_t StackPointer() { return reinterpret_cast<intptr_t>(__builtin_frame_address(0)); }

  clang::DiagnosticsEngine& diagnostics_;
  intptr_t stack_base_ = StackPointer();
  size_t tokens_ = 0;
  size_t chain_tokens_ = 0;
  bool stopped_ = false;
};

// Clang's own EmitLLVMOnlyAction sets up a back end, which writes to LLVM's process-wide options.
class GenerateIr : public clang::ASTFrontendAction {
 public:
  explicit GenerateIr(llvm::LLVMContext& context) : context_(context) {}

  std::unique_ptr<llvm::Module> TakeModule() { return std::move(module_); }

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang, llvm::StringRef file) override {
    clang.getPreprocessor().setTokenWatcher(
        [guard = SizeGuard(clang.getDiagnostics()),
         constraints = PtxConstraints(clang.getPreprocessor())](const clang::Token& token) mutable {
          guard(token);
          constraints(token);
        });
    std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
        clang.getDiagnostics(), file, clang.getVirtualFileSystemPtr(), clang.getHeaderSearchOpts(),
        clang.getPreprocessorOpts(), clang.getCodeGenOpts(), context_));
    generator_ = generator.get();
    return generator;
  }

  void EndSourceFileAction() override {
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred()) return;
    for (llvm::Function& function : *generator_->GetModule()) {
      const auto* declaration =
          llvm::dyn_cast_or_null<clang::FunctionDecl>(generator_->GetDeclForMangledName(function.getName()));
      if (declaration && !declaration->isImplicit()) Annotate(function, *declaration);
    }
    module_ = std::unique_ptr<llvm::Module>(generator_->ReleaseModule());
  }

  void Annotate(llvm::Function& function, const clang::FunctionDecl& declaration) {
    const clang::PresumedLoc where = getCompilerInstance().getSourceManager().getPresumedLoc(declaration.getLocation());
    if (where.isValid()) {
      function.addFnAttr(kLocationAttribute, (llvm::Twine(where.getFilename()) + ":" + llvm::Twine(where.getLine()) +
                                              ":" + llvm::Twine(where.getColumn()))
                                                 .str());
    }
    // Several objects may include the header that defines an inline function.
    if (declaration.isInlined() && !function.isDeclaration() && !function.hasLocalLinkage() &&
        function.getCallingConv() != llvm::CallingConv::SPIR_KERNEL) {
      function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    }
  }

  llvm::LLVMContext& context_;
  clang::CodeGenerator* generator_ = nullptr;
  std::unique_ptr<llvm::Module> module_;
};

// Clang warns of a pragma for an extension that it does not expect in this language version, or that needs none.
class Printer : public clang::TextDiagnosticPrinter {
 public:
  Printer(llvm::raw_ostream& log, clang::DiagnosticOptions& options, const TargetInfo& target, bool warnings_are_errors)
      : TextDiagnosticPrinter(log, options), target_(target), warnings_are_errors_(warnings_are_errors) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    const bool is_about_pragma = diagnostic.getID() == clang::diag::warn_pragma_unsupported_extension ||
                                 diagnostic.getID() == clang::diag::warn_pragma_unknown_extension;
    if (is_about_pragma && target_.Supports(diagnostic.getArgIdentifier(0)->getName())) return;
    // Clang was told to spare all warnings about pragmas.
    if (warnings_are_errors_ && level == clang::DiagnosticsEngine::Warning) level = clang::DiagnosticsEngine::Error;
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
  }

 private:
  const TargetInfo& target_;
  bool warnings_are_errors_;
};

// Clang would take "-" for the host's standard input.
std::string MainName(const Source& source) {
  return source.main.name.empty() || source.main.name == "-" ? "<source>" : source.main.name;
}

class WatchedDisk : public llvm::vfs::ProxyFileSystem {
 public:
  explicit WatchedDisk(const Source& source)
      : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()), source_(source) {}

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    return Noted(path, ProxyFileSystem::status(path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    // A device or a pipe may never end.
    if (const auto found = ProxyFileSystem::status(path); found && !found->isDirectory()) {
      if (!found->isRegularFile() && path.str() != "/dev/null") return std::make_error_code(std::errc::not_supported);
      if (found->getSize() > kMaxSourceBytes) return std::make_error_code(std::errc::file_too_large);
    }
    return Noted(path, ProxyFileSystem::openFileForRead(path));
  }

 private:
  template <typename T>
  llvm::ErrorOr<T> Noted(const llvm::Twine& path, llvm::ErrorOr<T> result) const {
    if (source_.on_disk_lookup) source_.on_disk_lookup(path.str(), static_cast<bool>(result));
    return result;
  }

  const Source& source_;
};

// The disk, under the files that exist only in memory.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> CreateFileSystem(const Source& source) {
  auto disk = llvm::makeIntrusiveRefCnt<WatchedDisk>(source);
  // The host's working directory may have been deleted.
  if (!disk->getCurrentWorkingDirectory()) std::ignore = disk->setCurrentWorkingDirectory("/");
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(disk);
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->pushOverlay(memory);
  const auto add = [&](llvm::StringRef path, llvm::StringRef text) {
    if (!path.empty()) memory->addFile(path, /*ModificationTime=*/0, llvm::MemoryBuffer::getMemBuffer(text, path));
  };
  add(kBaseHeaderPath, embedded::OpenClCBase());
  add(kPreludePath, kPrelude);
  add(MainName(source), source.main.text);
  for (const SourceFile& header : source.headers) add(header.name, header.text);
  return files;
}

bool ReadArguments(const std::vector<std::string>& arguments, clang::DiagnosticConsumer& printer,
                   clang::CompilerInvocation& invocation) {
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
  clang::DiagnosticOptions options;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &printer, /*ShouldOwnClient=*/false);
  return clang::CompilerInvocation::CreateFromArgs(invocation, pointers, diagnostics);
}

std::unique_ptr<llvm::Module> RunClang(llvm::LLVMContext& context, const TargetInfo& target, const Source& source,
                                       const Options& options, llvm::raw_ostream& log) {
  clang::DiagnosticOptions printer_options;
  printer_options.ShowPresumedLoc = true;
  printer_options.ShowOptionNames = true;
  Printer printer(log, printer_options, target, options.warnings_are_errors);

  clang::CompilerInstance clang;
  if (!ReadArguments(ClangArguments(target, options), printer, clang.getInvocation())) return nullptr;
  const clang::FrontendInputFile input(MainName(source), clang::Language::OpenCL);
  clang.getFrontendOpts().Inputs = {input};
  clang.getPreprocessorOpts().Includes.emplace_back(kPreludePath);
  clang.setVirtualFileSystem(CreateFileSystem(source));
  clang.createDiagnostics(&printer, /*ShouldOwnClient=*/false);
  clang.setExternalSemaSource(CreateBuiltinDeclarations(target, clang.getLangOpts()));

  // Not ExecuteAction: it makes clang believe that the stack has 8 MiB, and move to a new one of that size.
  GenerateIr action(context);
  if (!clang.createTarget() || !action.BeginSourceFile(clang, input)) return nullptr;
  llvm::consumeError(action.Execute());
  action.EndSourceFile();
  return printer.getNumErrors() == 0 ? action.TakeModule() : nullptr;
}

}  // namespace

std::unique_ptr<llvm::Module> ParseOpenClC(llvm::LLVMContext& context, const TargetInfo& target, const Source& source,
                                           const Options& options, std::string& log) {
  llvm::raw_string_ostream stream(log);
  std::unique_ptr<llvm::Module> module;
  const absl::Status status = RunOnLargeStack([&] { module = RunClang(context, target, source, options, stream); });
  if (!status.ok()) stream << "error: " << std::string(status.message()) << "\n";
  if (module) AllowStandardError(*module, options);
  return module;
}

}  // namespace heddle::frontend
