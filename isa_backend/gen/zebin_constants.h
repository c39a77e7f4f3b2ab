// Program-scope data in a zebin. Intel's driver loads it from one section, and writes its address wherever ELF
// relocations ask: into the code, and into pointers among the data.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "gpu_hw/generation.h"
#include "isa_backend/abi/gen_kernel.h"
#include "platform/elf/elf_file.h"

namespace heddle::gen {

inline constexpr std::string_view kZebinCodePrefix = ".text.";

class ZebinConstants {
 public:
  // Takes the next kernel's data. The driver does not push its address, so the code gets a first few instructions that
  // put it where it would have been pushed, unless it has them from an earlier zebin.
  absl::Status Add(const hw::Generation& generation, uint32_t width, GenKernel& kernel);

  // The whole file. The first sections of `file` are the kernels' code, in the order in which they were added.
  std::string Write(elf::File file) const;

 private:
  // What belongs to one kernel. Its symbol's index is one more than its own.
  struct Part {
    uint32_t kernel;
    uint64_t offset;
    uint64_t bytes;
    std::vector<Elf64_Rel> code_relocations;
  };

  uint32_t kernels_ = 0;
  std::vector<Part> parts_;
  std::string data_;
  std::vector<Elf64_Rel> data_relocations_;
};

}  // namespace heddle::gen
