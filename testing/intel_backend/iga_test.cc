// Intel's disassembler reads all that heddlec emits as we do. KERNELS lists OpenCL C files as the shell would, and
// WIDTHS the widths to force; without it the files take turns.

#include <cstdlib>
#include <span>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "gpu_hw/product.h"
#include "gtest/gtest.h"
#include "isa_backend/abi/container.h"
#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/printer.h"
#include "isa_backend/gen/zebin_data.h"
#include "platform/base/arithmetic.h"
#include "platform/elf/elf_file.h"
#include "platform/os/files.h"
#include "testing/intel_isa/intel_tools.h"
#include "testing/shell.h"

namespace heddle::gen {
namespace {

std::vector<std::string> Words(const std::string& text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \n"), absl::SkipEmpty());
}

class Iga : public testing::TestWithParam<std::string> {
 protected:
  std::string Compile(const std::string& file, const std::string& width, const char* kind) {
    const std::string output = testing::TempDir() + "output";
    const ShellResult result =
        RunShell(absl::StrFormat("HEDDLE_DEBUG=simd=%s tools/heddlec --device=%s --emit=%s -DKERNEL=k %s -o %s", width,
                                 GetParam(), kind, file, output));
    EXPECT_EQ(result.exit_code, 0) << result.output;
    return os::ReadFile(output).value();
  }

  // The general variants address buffers with pointers, and those of a zebin with surfaces.
  std::string CodeOf(const std::string& file, const std::string& width) {
    const ProgramBinary program = ReadContainer(Compile(file, width, "binary")).value();
    std::string code;
    for (const KernelCode& kernel : program.native_code) code += ReadGenKernel(kernel.image).value().instructions;
    if (generation.id < hw::GenerationId::kGen8) return code;
    const std::string zebin = Compile(file, width, "zebin");
    const elf::File sections = elf::Read(zebin).value();
    for (const elf::Section& section : sections.sections) {
      if (section.name.starts_with(kZebinCodePrefix)) code += BeforePadding(section.contents);
    }
    return code;
  }

  static std::string_view BeforePadding(std::string_view code) {
    return code.substr(0, RoundUp<size_t>(code.find_last_not_of('\0') + 1, kCompactInstructionBytes));
  }

  const hw::Generation& generation = *hw::FindProduct(GetParam())->generation;
};

TEST_P(Iga, ReadsOurCode) {
  const std::vector<std::string> files = Words(RunShell("ls $KERNELS").output);
  ASSERT_FALSE(files.empty());
  const char* const forced = std::getenv("WIDTHS");
  int turn = 0;
  for (const std::string& file : files) {
    for (const std::string& width : Words(forced ? forced : std::to_string(8 << turn++ % 3))) {
      const std::string code = CodeOf(file, width);
      const std::span<const std::byte> bytes = std::as_bytes(std::span(code));
      const std::vector<Instruction> instructions = DecodeAll(generation, bytes).value();
      std::vector<std::string> lines(instructions.size());
      std::ranges::transform(instructions, lines.begin(),
                             [&](const Instruction& each) { return Print(generation, each); });
      const absl::StatusOr<std::vector<std::string>> theirs = IgaDisassemble(generation, bytes);
      ASSERT_EQ(theirs.status(), absl::OkStatus()) << file;
      ASSERT_EQ(theirs->size(), lines.size()) << file;
      const auto [our_line, their_line] = std::ranges::mismatch(lines, *theirs);
      if (our_line != lines.end())
        ADD_FAILURE() << file << " at width " << width << "\n" << *our_line << "\n" << *their_line;
    }
  }
}

// It does not know Ivy Bridge.
INSTANTIATE_TEST_SUITE_P(Devices, Iga, testing::Values("hsw", "bdw", "skl", "icllp", "tgllp"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace heddle::gen
