#include "isa_backend/spirv/reader.h"

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "absl/strings/str_format.h"
#include "isa_backend/frontend/large_stack.h"
#include "isa_backend/spirv/builtin_variables.h"
#include "isa_backend/spirv/declarations.h"
#include "isa_backend/spirv/entry_point.h"
#include "isa_backend/spirv/function_body.h"
#include "llvm/IR/Verifier.h"
#include "platform/base/status_macros.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;

// Clang's, so that modules from both front ends link.
constexpr char kDataLayout[] = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

// Debug information, hints, and statements of what the module needs, which shows in its instructions anyway.
constexpr spv::Op kIgnored[] = {
    OpNop,
    OpSource,
    OpSourceContinued,
    OpSourceExtension,
    OpString,
    OpName,
    OpMemberName,
    OpLine,
    OpNoLine,
    OpModuleProcessed,
    OpCapability,
    OpExtension,
    OpDecorationGroup,
    OpMemberDecorate,
    OpGroupMemberDecorate,
    OpDecorateId,
    OpDecorateString,
    OpMemberDecorateString,
    OpLoopMerge,
    OpSelectionMerge,
    OpLifetimeStart,
    OpLifetimeStop,
    OpAssumeTrueKHR,
};

class Reader {
 public:
  Reader(const Binary& binary, llvm::Module& module) : binary_(binary), t_(module) {}

  absl::Status Run() {
    for (const Instruction& in : binary_.instructions()) {
      if (!IsIgnored(in) && !Add(in)) t_.Fail("the instruction is not supported here");
      if (!t_.error().empty()) {
        return absl::InvalidArgumentError(absl::StrFormat("SPIR-V instruction %d (opcode %d): %s",
                                                          &in - binary_.instructions().data() + 1,
                                                          static_cast<int>(in.op), t_.error()));
      }
    }
    if (body_) return absl::InvalidArgumentError("the SPIR-V module ends inside a function");
    Finish();
    std::string problems = t_.error();
    llvm::raw_string_ostream stream(problems);
    if (problems.empty()) llvm::verifyModule(t_.module(), &stream);
    return problems.empty() ? absl::OkStatus()
                            : absl::InvalidArgumentError("the SPIR-V module is not valid: " +
                                                         problems.substr(0, problems.find('\n')));
  }

 private:
  bool IsIgnored(const Instruction& in) const {
    return llvm::is_contained(kIgnored, in.op) || (in.op == OpExtInst && debug_sets_.contains(in[0]));
  }

  bool Add(const Instruction& in) {
    if (!body_) return AddOutsideFunctions(in);
    if (in.op != OpFunctionEnd) return body_->Add(in);
    body_->Finish();
    body_.reset();
    return true;
  }

  bool AddOutsideFunctions(const Instruction& in) {
    switch (in.op) {
      case OpMemoryModel:
        if (in[0] != static_cast<uint32_t>(spv::AddressingModel::Physical64)) t_.Fail("pointers must have 64 bits");
        return true;
      case OpExtInstImport:
        ImportSet(in.result, in.StringAt(0));
        return true;
      case OpEntryPoint:
        entry_points_.push_back(in);
        return true;
      case OpExecutionMode:
      case OpExecutionModeId:
        modes_[in[0]].push_back(in);
        return true;
      case OpDecorate:
      case OpGroupDecorate:
        t_.Decorate(in);
        return true;
      case OpFunction:
        if (functions_.empty()) DeclareFunctions();
        if (t_.error().empty()) body_.emplace(t_, *functions_[in.result]);
        return true;
      default:
        if (in.op == OpVariable && t_.Decoration(in.result, spv::Decoration::BuiltIn))
          builtin_variables_.push_back(in.result);
        return Declare(t_, in);
    }
  }

  void ImportSet(uint32_t id, const std::string& name) {
    if (name.starts_with("NonSemantic.") || llvm::StringRef(name).contains_insensitive("debug")) {
      debug_sets_.insert(id);
    } else if (name != "OpenCL.std") {
      t_.Fail("the instruction set '" + name + "' is not supported");
    }
  }

  // All at once, since a call may come before its function.
  void DeclareFunctions() {
    for (const Instruction& in : binary_.instructions()) {
      if (in.op != OpFunction) continue;
      auto* type = llvm::dyn_cast<llvm::FunctionType>(t_.Type(in[1]));
      if (!type) {
        t_.Fail("a function's type is not a function type");
        return;
      }
      auto* function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, "", t_.module());
      function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
      function->setConvergent();
      function->setDoesNotThrow();
      ApplyLinkage(t_, in.result, *function);
      t_.Define(in.result, in[1], function);
      functions_[in.result] = function;
    }
  }

  void Finish() {
    for (const Instruction& entry_point : entry_points_) AddKernel(t_, entry_point, modes_[entry_point[1]]);
    for (uint32_t id : builtin_variables_) {
      const auto builtin = static_cast<spv::BuiltIn>((*t_.Decoration(id, spv::Decoration::BuiltIn))[0]);
      ReplaceBuiltinVariable(t_, *llvm::cast<llvm::GlobalVariable>(t_.Value(id)), builtin);
    }
    // Parameters get their attributes only as each function is read, and a copy by value depends on the call's.
    for (llvm::Function& function : t_.module()) {
      for (llvm::User* user : function.users()) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(user);
        if (call && call->getCalledFunction() == &function) {
          call->setAttributes(function.getAttributes());
        } else {
          t_.Fail("a function is used as a value");
        }
      }
    }
  }

  const Binary& binary_;
  Translation t_;
  std::optional<FunctionBody> body_;
  std::unordered_set<uint32_t> debug_sets_;
  std::unordered_map<uint32_t, llvm::Function*> functions_;
  std::unordered_map<uint32_t, std::vector<Instruction>> modes_;
  std::vector<Instruction> entry_points_;
  std::vector<uint32_t> builtin_variables_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<llvm::Module>> Read(llvm::LLVMContext& context, std::string_view bytes) {
  ASSIGN_OR_RETURN(const Binary binary, Binary::Parse(bytes));
  auto module = std::make_unique<llvm::Module>("program.spv", context);
  module->setTargetTriple(llvm::Triple("spir64"));
  module->setDataLayout(kDataLayout);
  absl::Status status;
  RETURN_IF_ERROR(frontend::RunOnLargeStack([&] { status = Reader(binary, *module).Run(); }));
  RETURN_IF_ERROR(status);
  return module;
}

}  // namespace heddle::spirv
