#include "isa_backend/cpu/explain.h"

#include "absl/strings/str_cat.h"
#include "isa_backend/cpu/machine.h"
#include "isa_backend/ir/remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "platform/base/status_macros.h"

namespace heddle::cpu {
namespace {

using Locations = std::vector<const llvm::DILocation*>;

std::string Describe(const Layout& layout) {
  std::string text = absl::StrCat("vector width ", layout.lanes);
  if (layout.lanes > 1) absl::StrAppend(&text, ", along dimension ", layout.lane_dimension);
  if (layout.parts > 1)
    absl::StrAppend(&text, "; ", layout.parts, " vectors at a time, along dimension ", layout.part_dimension);
  return text;
}

// The code generator keeps lines only within a function's own scope. So this gives the function one, in which line N
// stands for the Nth location returned.
Locations NumberLocations(llvm::Function& function) {
  llvm::DICompileUnit* unit = *function.getParent()->debug_compile_units_begin();
  llvm::DIBuilder builder(*function.getParent(), /*AllowUnresolved=*/false, unit);
  llvm::DISubprogram* scope =
      builder.createFunction(unit, function.getName(), "", unit->getFile(), 0, builder.createSubroutineType({}), 0,
                             llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
  function.setSubprogram(scope);
  Locations locations = {nullptr};
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    locations.push_back(ir::SourceOf(instruction));
  unsigned line = 0;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    ++line;
    instruction.setDebugLoc(llvm::DILocation::get(function.getContext(), locations[line] ? line : 0, 0, scope));
  }
  return locations;
}

// Spill code has no line of its own, and is put down to the one before it.
void ExplainSpills(const llvm::Function& entry, llvm::StringRef assembly, const Locations& locations) {
  const llvm::DILocation* location = nullptr;
  for (const llvm::StringRef line : llvm::split(assembly, '\n')) {
    const auto [code, comment] = line.split('#');
    if (const auto [directive, operands] = llvm::getToken(code); directive == ".loc") {
      size_t number = 0;
      llvm::to_integer(llvm::getToken(llvm::getToken(operands).second).first, number);
      if (number != 0) location = locations.at(number);
    } else if (comment.contains("Spill") || comment.contains("Reload")) {
      const llvm::StringRef bytes = comment.ltrim().take_while(llvm::isDigit);
      ir::Remark(entry, location, (comment.contains("Spill") ? "spill of " : "reload of ") + bytes + " bytes");
    }
  }
}

}  // namespace

absl::Status Explain(const llvm::Function& entry, const Layout& layout, llvm::TargetMachine& machine) {
  if (!ir::WantsRemarks(*entry.getParent())) return absl::OkStatus();
  ir::Remark(entry, nullptr, Describe(layout));
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(*entry.getParent());
  const Locations locations = NumberLocations(*copy->getFunction(entry.getName()));
  machine.Options.MCOptions.AsmVerbose = true;
  ASSIGN_OR_RETURN(const std::string assembly, EmitCode(*copy, machine, llvm::CodeGenFileType::AssemblyFile));
  ExplainSpills(entry, assembly, locations);
  return absl::OkStatus();
}

}  // namespace heddle::cpu
