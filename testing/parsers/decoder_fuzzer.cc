#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/encoder.h"
#include "isa_backend/gen/isa/printer.h"
#include "isa_backend/gen/isa/validator.h"
#include "testing/parsers/fuzzer.h"
#include "testing/parsers/generations.h"

namespace heddle {

void FuzzOne(std::string_view input) {
  for (const hw::Generation* generation : kFuzzedGenerations) {
    const auto instructions = gen::DecodeAll(*generation, std::as_bytes(std::span(input)));
    if (!instructions.ok()) continue;
    gen::PrintKernel(*generation, *instructions);
    for (const gen::Instruction& instruction : *instructions) {
      std::vector<std::byte> code;
      if (!gen::Validate(*generation, instruction).ok() || !gen::Encode(*generation, instruction, code).ok()) continue;
      const absl::StatusOr<gen::Instruction> again = gen::Decode(*generation, code);
      Require(again.ok() && gen::Print(*generation, *again) == gen::Print(*generation, instruction),
              "a valid instruction is the same once encoded and decoded");
    }
  }
}

}  // namespace heddle
