#include "isa_backend/spirv/reader.h"

#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "absl/strings/str_format.h"
#include "isa_backend/frontend/large_stack.h"
#include "isa_backend/ir/pointer_width.h"
#include "isa_backend/spirv/builtin_variables.h"
#include "isa_backend/spirv/declarations.h"
#include "isa_backend/spirv/entry_point.h"
#include "isa_backend/spirv/function_body.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "platform/base/status_macros.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;

// Debug information, hints, and statements of what the module needs, which shows in its instructions anyway.
constexpr spv::Op kIgnored[] = {
    OpNop,
    OpSource,
    OpSourceContinued,
    OpSourceExtension,
    OpString,
    OpMemberName,
    OpLine,
    OpNoLine,
    OpModuleProcessed,
    OpCapability,
    OpExtension,
    OpDecorationGroup,
    OpMemberDecorate,
    OpGroupMemberDecorate,
    OpDecorateString,
    OpMemberDecorateString,
    OpLoopMerge,
    OpSelectionMerge,
    OpLifetimeStart,
    OpLifetimeStop,
    OpAssumeTrueKHR,
};

using Instructions = std::span<const Instruction>;

size_t CountBefore(Instructions instructions, spv::Op op) {
  return std::ranges::find(instructions, op, &Instruction::op) - instructions.begin();
}

void AllowContraction(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.isBinaryOp() && llvm::isa<llvm::FPMathOperator>(instruction))
        instruction.setHasAllowContract(true);
    }
  }
}

class Reader {
 public:
  Reader(const Binary& binary, llvm::Module& module) : binary_(binary), t_(module) {}

  absl::Status Run() {
    for (Instructions rest = binary_.instructions(); !rest.empty();) {
      const size_t count = rest.front().op != OpFunction ? 1 : CountBefore(rest, OpFunctionEnd) + 1;
      if (count > rest.size()) return absl::InvalidArgumentError("the SPIR-V module ends inside a function");
      RETURN_IF_ERROR(count == 1 ? AddAll(rest.first(1)) : AddFunction(rest.first(count)));
      rest = rest.subspan(count);
    }
    if (!has_memory_model_) return absl::InvalidArgumentError("the SPIR-V module has no memory model");
    Finish();
    std::string problems = t_.error();
    llvm::raw_string_ostream stream(problems);
    if (problems.empty()) llvm::verifyModule(t_.module(), &stream);
    return problems.empty() ? absl::OkStatus()
                            : absl::InvalidArgumentError("the SPIR-V module is not valid: " +
                                                         problems.substr(0, problems.find('\n')));
  }

 private:
  absl::Status AddAll(Instructions instructions) {
    for (const Instruction& in : instructions) {
      if (!IsIgnored(in) && !Add(in)) t_.Fail("the instruction is not supported here");
      if (!t_.error().empty()) {
        return absl::InvalidArgumentError(absl::StrFormat("SPIR-V instruction %d (opcode %d): %s",
                                                          &in - binary_.instructions().data() + 1,
                                                          static_cast<int>(in.op), t_.error()));
      }
    }
    return absl::OkStatus();
  }

  // llvm-spirv may put a block before one that defines its operands. So each is read only after one that leads to it,
  // and otherwise in the module's order.
  absl::Status AddFunction(Instructions function) {
    const Instructions end = function.last(1);
    function = function.first(function.size() - 1);
    RETURN_IF_ERROR(AddAll(function.first(CountBefore(function, OpLabel))));
    std::unordered_map<uint32_t, size_t> starts;
    for (const auto [index, in] : llvm::enumerate(function)) {
      if (in.op == OpLabel) starts.emplace(in.result, index);
    }
    std::set<size_t> ready;
    if (!starts.empty()) ready.insert(CountBefore(function, OpLabel));
    while (!ready.empty()) {
      const Instructions block = function.subspan(ready.extract(ready.begin()).value());
      RETURN_IF_ERROR(AddAll(block.first(1 + CountBefore(block.subspan(1), OpLabel))));
      for (const uint32_t label : body_->TakeNewTargets()) {
        if (starts.contains(label)) ready.insert(starts[label]);
      }
    }
    return AddAll(end);
  }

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
        SetModel(static_cast<spv::AddressingModel>(in[0]), static_cast<spv::MemoryModel>(in[1]));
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
        may_contract_ &= in[1] != static_cast<uint32_t>(spv::ExecutionMode::ContractionOff);
        return true;
      case OpName:
        t_.Name(in[0], in.StringAt(1));
        return true;
      case OpDecorate:
      case OpDecorateId:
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

  void SetModel(spv::AddressingModel addressing, spv::MemoryModel memory) {
    using enum spv::AddressingModel;
    if (memory != spv::MemoryModel::OpenCL || (addressing != Physical32 && addressing != Physical64))
      t_.Fail("the module is not for OpenCL");
    if (std::exchange(has_memory_model_, true)) t_.Fail("the module has two memory models");
    ir::SetPointerBits(t_.module(), addressing == Physical32 ? 32 : 64);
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
    if (may_contract_ && !entry_points_.empty()) AllowContraction(t_.module());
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
  bool has_memory_model_ = false;
  bool may_contract_ = true;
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
  absl::Status status;
  RETURN_IF_ERROR(frontend::RunOnLargeStack([&] { status = Reader(binary, *module).Run(); }));
  RETURN_IF_ERROR(status);
  return module;
}

}  // namespace heddle::spirv
