#include "tools/compile/intel_output.h"

#include "absl/strings/str_format.h"
#include "gpu_hw/product.h"
#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/compiler/compiler.h"
#include "isa_backend/gen/isa/assembler.h"
#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/printer.h"
#include "isa_backend/gen/isa/validator.h"
#include "isa_backend/gen/listing.h"
#include "isa_backend/gen/targets.h"
#include "isa_backend/gen/zebin.h"
#include "isa_backend/gen/zebin_data.h"
#include "platform/base/status_macros.h"
#include "platform/elf/elf_file.h"

namespace heddle::tools {
namespace {

const hw::Generation& GenerationOf(const TargetInfo& target) { return *hw::FindProduct(target.name)->generation; }

absl::StatusOr<KernelCode> Generate(const TargetInfo& target, const ProgramBinary& program, size_t kernel,
                                    bool for_intel_driver) {
  if (for_intel_driver)
    return compiler::GenerateKernel(gen::ForIntelDriver(target), program, kernel, gen::kIntelDriverAssumptions);
  if (!program.native_code.empty()) return program.native_code[kernel];
  return compiler::GenerateKernel(target, program, kernel, {});
}

absl::Status RequireOneKernel(const ProgramBinary& program) {
  if (program.kernels.size() == 1) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("the program has %d kernels; choose one with --kernel", program.kernels.size()));
}

absl::Status ReplaceInstructions(const TargetInfo& target, std::string_view assembly, KernelCode& code) {
  ASSIGN_OR_RETURN(GenKernel kernel, ReadGenKernel(code.image));
  ASSIGN_OR_RETURN(kernel.instructions, Assemble(target, assembly));
  code.image = WriteGenKernel(kernel);
  return absl::OkStatus();
}

absl::StatusOr<std::string> DisassembleRaw(const hw::Generation& generation, std::string_view code) {
  ASSIGN_OR_RETURN(const std::vector<gen::Instruction> instructions,
                   gen::DecodeAll(generation, std::as_bytes(std::span(code))));
  return gen::PrintKernel(generation, instructions);
}

}  // namespace

absl::StatusOr<std::string> EmitZebin(const TargetInfo& target, const ProgramBinary& program,
                                      const std::optional<std::string>& assembly) {
  std::vector<KernelCode> code;
  for (size_t kernel = 0; kernel < program.kernels.size(); ++kernel) {
    ASSIGN_OR_RETURN(code.emplace_back(), Generate(target, program, kernel, true));
  }
  if (assembly) {
    RETURN_IF_ERROR(RequireOneKernel(program));
    RETURN_IF_ERROR(ReplaceInstructions(target, *assembly, code.front()));
  }
  return gen::WriteZebin(GenerationOf(target), program, code);
}

absl::Status ReplaceCode(const TargetInfo& target, std::string_view assembly, ProgramBinary& program) {
  RETURN_IF_ERROR(RequireOneKernel(program));
  program.bitcode.clear();
  program.kernels.front().allows_non_uniform_groups = false;  // Those take code of their own.
  return ReplaceInstructions(target, assembly, program.native_code.front());
}

absl::StatusOr<std::string> EmitAssembly(const TargetInfo& target, const ProgramBinary& program) {
  std::string text;
  for (size_t kernel = 0; kernel < program.kernels.size(); ++kernel) {
    ASSIGN_OR_RETURN(const KernelCode code, Generate(target, program, kernel, false));
    ASSIGN_OR_RETURN(const std::string listing, gen::ListAssembly(GenerationOf(target), code));
    absl::StrAppendFormat(&text, "// Kernel %s\n%s", program.kernels[kernel].name, listing);
  }
  return text;
}

absl::StatusOr<std::string> EmitIsa(const TargetInfo& target, const ProgramBinary& program) {
  RETURN_IF_ERROR(RequireOneKernel(program));
  ASSIGN_OR_RETURN(const KernelCode code, Generate(target, program, 0, false));
  ASSIGN_OR_RETURN(GenKernel kernel, ReadGenKernel(code.image));
  return std::move(kernel.instructions);
}

absl::StatusOr<std::string> ListStatistics(const TargetInfo& target, const ProgramBinary& program,
                                           bool for_intel_driver) {
  std::string text;
  for (size_t kernel = 0; kernel < program.kernels.size(); ++kernel) {
    ASSIGN_OR_RETURN(const KernelCode code, Generate(target, program, kernel, for_intel_driver));
    ASSIGN_OR_RETURN(const std::string summary, gen::Summarise(GenerationOf(target), code));
    absl::StrAppendFormat(&text, "%s: %s\n", program.kernels[kernel].name, summary);
  }
  return text;
}

absl::StatusOr<std::string> Assemble(const TargetInfo& target, std::string_view assembly) {
  const hw::Generation& generation = GenerationOf(target);
  ASSIGN_OR_RETURN(const std::vector<std::byte> code, gen::Assemble(generation, assembly));
  ASSIGN_OR_RETURN(const std::vector<gen::Instruction> instructions, gen::DecodeAll(generation, code));
  if (instructions.empty()) return absl::InvalidArgumentError("the assembly has no instructions");
  for (const gen::Instruction& instruction : instructions) {
    const absl::Status status = gen::Validate(generation, instruction);
    if (!status.ok())
      return absl::InvalidArgumentError(
          absl::StrFormat("%s: %s", gen::Print(generation, instruction), status.message()));
  }
  return std::string(reinterpret_cast<const char*>(code.data()), code.size());
}

bool IsZebin(std::string_view contents) {
  const absl::StatusOr<elf::File> file = elf::Read(contents);
  return file.ok() && file->Find(".ze_info") != nullptr;
}

absl::StatusOr<std::string> Disassemble(const TargetInfo& target, std::string_view contents) {
  if (!IsZebin(contents)) return DisassembleRaw(GenerationOf(target), contents);
  ASSIGN_OR_RETURN(const elf::File file, elf::Read(contents));
  std::string text;
  for (const elf::Section& section : file.sections) {
    if (!section.name.starts_with(gen::kZebinCodePrefix)) continue;
    ASSIGN_OR_RETURN(const std::string code, DisassembleRaw(GenerationOf(target), section.contents));
    absl::StrAppendFormat(&text, "// Kernel %s\n%s", section.name.substr(gen::kZebinCodePrefix.size()), code);
  }
  return text;
}

}  // namespace heddle::tools
