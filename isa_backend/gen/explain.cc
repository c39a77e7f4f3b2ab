#include "isa_backend/gen/explain.h"

#include "absl/strings/str_cat.h"
#include "isa_backend/gen/machine/allocate.h"
#include "isa_backend/ir/remarks.h"

namespace heddle::gen {
namespace {

// Empty for a message that does not touch the kernel's data.
std::string Describe(const machine::Op& op) {
  const Request& request = op.request;
  const char* access = request.write ? "store" : "load";
  switch (request.operation) {
    case Operation::kUntyped:
    case Operation::kScatteredBytes:
    case Operation::kScattered:
      if (op.channels == 1) return absl::StrCat(access, ": ", ir::kOneAddress);
      return absl::StrCat(access, ": ", ir::GatherOrScatter(request.write), ", with an address for each lane");
    case Operation::kBlock:
    case Operation::kUnalignedBlock:
      return absl::StrCat(access, ": block of ", request.block_bytes, " bytes");
    case Operation::kAtomic:
      return "atomic operation";
    case Operation::kTyped:
    case Operation::kMediaBlock:
    case Operation::kSample:
    case Operation::kLoad:
      return absl::StrCat("image ", access);
    default:
      return "";
  }
}

}  // namespace

void Explain(const llvm::Function& kernel, const select::Selection& selection) {
  if (!ir::WantsRemarks(*kernel.getParent())) return;
  const machine::Program& program = selection.program;
  ir::Remark(kernel, nullptr,
             absl::StrCat("vector width ", program.width, ", in ", machine::CountRegisters(program), " registers"));
  for (const auto& [instruction, op] : selection.origins.ops) {
    const std::string text = op.action == machine::Action::kBarrier ? "barrier: state stays in registers"
                             : op.action == machine::Action::kSend  ? Describe(op)
                                                                    : "";
    if (!text.empty()) ir::Remark(*instruction, text);
  }
  for (const uint32_t variable : program.spilled) {
    const bool has_origin = variable < selection.origins.variables.size();
    ir::Remark(kernel, has_origin ? ir::SourceOf(*selection.origins.variables[variable]) : nullptr,
               absl::StrCat("spill of ", program.variables[variable].bytes, " bytes"));
  }
}

}  // namespace heddle::gen
