#include "isa_backend/gen/listing.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/isa/printer.h"
#include "platform/base/status_macros.h"

namespace heddle::gen {
namespace {

absl::StatusOr<std::vector<Instruction>> InstructionsOf(const hw::Generation& generation, const GenKernel& kernel) {
  return DecodeAll(generation, std::as_bytes(std::span(kernel.instructions)));
}

}  // namespace

absl::StatusOr<std::string> Summarise(const hw::Generation& generation, const KernelCode& code) {
  ASSIGN_OR_RETURN(const GenKernel kernel, ReadGenKernel(code.image));
  ASSIGN_OR_RETURN(const std::vector<Instruction> instructions, InstructionsOf(generation, kernel));
  const auto sends =
      std::ranges::count(instructions, Form::kSend, [](const Instruction& each) { return Describe(each.opcode).form; });
  return absl::StrFormat("width %d, %d instructions, %d sends, %d registers, %d bytes spilled", code.simd_width,
                         instructions.size(), sends, kernel.registers, kernel.spill_bytes);
}

absl::StatusOr<std::string> ListAssembly(const hw::Generation& generation, const KernelCode& code) {
  ASSIGN_OR_RETURN(const std::string summary, Summarise(generation, code));
  ASSIGN_OR_RETURN(const GenKernel kernel, ReadGenKernel(code.image));
  ASSIGN_OR_RETURN(const std::vector<Instruction> instructions, InstructionsOf(generation, kernel));
  return "// " + summary + "\n" + PrintKernel(generation, instructions);
}

}  // namespace heddle::gen
