#include "testing/intel_isa/intel_tools.h"

#include <cstdlib>
#include <regex>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "platform/base/status_macros.h"
#include "platform/elf/elf_file.h"
#include "platform/os/files.h"

namespace heddle::gen {
namespace {

std::string Scratch(std::string_view name) { return testing::TempDir().append(name); }

// Returns what the command wrote to Scratch("output").
absl::StatusOr<std::string> Run(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the tests write these commands themselves.
  if (std::system(absl::StrFormat("%s >'%s' 2>&1", command, Scratch("log")).c_str()) != 0) {
    return absl::UnknownError(command + " failed: " + os::ReadFile(Scratch("log")).value_or("").substr(0, 4000));
  }
  return os::ReadFile(Scratch("output"));
}

absl::StatusOr<std::string> RunIga(const hw::Generation& generation, std::string_view mode, std::string_view input) {
  RETURN_IF_ERROR(os::WriteFile(Scratch("input"), input));
  const int version = static_cast<int>(generation.id);
  const std::string platform = version == 75 ? "7p5" : version == 120 ? "12p1" : std::to_string(version / 10);
  return Run(absl::StrFormat("iga64 %s -p=%s '%s' -o '%s'", mode, platform, Scratch("input"), Scratch("output")));
}

std::vector<std::byte> BytesOf(std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

absl::StatusOr<std::vector<std::string>> IgaDisassemble(const hw::Generation& generation,
                                                        std::span<const std::byte> code) {
  ASSIGN_OR_RETURN(const std::string text,
                   RunIga(generation, "-d -n", {reinterpret_cast<const char*>(code.data()), code.size()}));
  std::vector<std::string> lines;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    std::string words = absl::StrJoin(absl::StrSplit(line.substr(0, line.find("//")), ' ', absl::SkipEmpty()), " ");
    if (!words.empty() && words != "illegal") lines.push_back(std::move(words));
  }
  return lines;
}

absl::StatusOr<std::vector<std::byte>> IgaAssemble(const hw::Generation& generation, std::string_view text) {
  ASSIGN_OR_RETURN(const std::string code, RunIga(generation, "-a -Wnone", text));
  return BytesOf(code);
}

absl::StatusOr<std::vector<std::string>> Gen4Disassemble(std::span<const std::byte> code) {
  std::string input;
  for (const uint32_t dword : std::span(reinterpret_cast<const uint32_t*>(code.data()), code.size() / 4)) {
    absl::StrAppendFormat(&input, "0x%08x,\n", dword);
  }
  RETURN_IF_ERROR(os::WriteFile(Scratch("input"), input));
  ASSIGN_OR_RETURN(const std::string text,
                   Run(absl::StrFormat("intel-gen4disasm -g 7 -o '%s' '%s'", Scratch("output"), Scratch("input"))));
  std::vector<std::string> lines;
  for (const absl::string_view line : absl::StrSplit(text, ';', absl::SkipWhitespace())) {
    lines.push_back(absl::StrJoin(absl::StrSplit(line, absl::ByAnyChar(" \t\n"), absl::SkipEmpty()), " "));
  }
  return lines;
}

absl::StatusOr<std::vector<std::vector<std::byte>>> CrocusCompile(std::string_view device) {
  ASSIGN_OR_RETURN(
      const std::string listing,
      Run(absl::StrFormat("{ MESA_SHADER_CACHE_DISABLE=true INTEL_DEBUG=cs,hex tools/heddle-sim --device=%s "
                          "testing/intel_sim/mesa_client 2>'%s'; }",
                          device, Scratch("output"))));
  const std::regex bytes("^([0-9a-f]{2} ){8,16}");
  std::vector<std::vector<std::byte>> instructions;
  for (const std::string& line : std::vector<std::string>(absl::StrSplit(listing, '\n'))) {
    if (std::smatch match; std::regex_search(line, match, bytes)) {
      instructions.push_back(BytesOf(absl::HexStringToBytes(absl::StrReplaceAll(match.str(), {{" ", ""}}))));
    }
  }
  return instructions;
}

absl::StatusOr<std::vector<std::vector<std::byte>>> OclocCompile(std::string_view device, const std::string& path) {
  ASSIGN_OR_RETURN(
      const std::string zebin,
      Run(absl::StrFormat("ocloc compile -q -file '%s' -device %s --format zebin -out_dir '%s' -output output "
                          "-output_no_suffix -options '-cl-std=CL2.0 -cl-fp32-correctly-rounded-divide-sqrt'",
                          path, device, testing::TempDir())));
  ASSIGN_OR_RETURN(const elf::File file, elf::Read(zebin));
  std::vector<std::vector<std::byte>> kernels;
  for (const elf::Section& section : file.sections) {
    if (section.name.starts_with(".text.")) kernels.push_back(BytesOf(section.contents));
  }
  return kernels;
}

}  // namespace heddle::gen
