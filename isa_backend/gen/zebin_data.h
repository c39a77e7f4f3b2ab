// The data in a zebin: each kernel's constants and printf strings, and the program's variables. Intel's driver loads
// each kind from one section, and writes addresses wherever ELF relocations ask: into the code, and into pointers among
// the data.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "gpu_hw/generation.h"
#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/abi/program_binary.h"
#include "platform/elf/elf_file.h"

namespace heddle::gen {

inline constexpr std::string_view kZebinCodePrefix = ".text.";

class ZebinData {
 public:
  explicit ZebinData(const ProgramVariables& variables);

  // Takes the next kernel's data. The driver does not push their addresses, so the code gets a first few instructions
  // that put them where they would have been pushed, unless it has those from an earlier zebin.
  absl::Status Add(const hw::Generation& generation, const KernelAbi& abi, uint32_t width, GenKernel& kernel);

  // The whole file. The first sections of `file` are the kernels' code, in the order in which they were added.
  std::string Write(elf::File file) const;

 private:
  enum Kind : uint8_t { kConstants, kStrings, kVariables };

  struct Segment {
    std::string_view name;
    std::string bytes;
    std::vector<Elf64_Rel> relocations;
  };

  struct Symbol {
    Kind kind;
    size_t kernel;  // That it belongs to, unless it is the variables.
    uint64_t offset;
    uint64_t bytes;
  };

  // Returns the index of their symbol, which is one more than its place in `symbols_`, or zero if there are no bytes.
  uint64_t Append(Kind kind, std::string_view bytes, std::span<const uint64_t> pointers);

  std::array<Segment, 3> segments_ = {{{".data.const"}, {".data.const.string"}, {".data.global"}}};
  std::vector<Symbol> symbols_;
  std::vector<std::vector<Elf64_Rel>> code_relocations_;  // By kernel.
  uint64_t variables_symbol_ = 0;
};

}  // namespace heddle::gen
