#include "isa_backend/gen/isa/assembler.h"
#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/validator.h"
#include "testing/parsers/fuzzer.h"
#include "testing/parsers/generations.h"

namespace heddle {

void FuzzOne(std::string_view input) {
  for (const hw::Generation* generation : kFuzzedGenerations) {
    const absl::StatusOr<std::vector<std::byte>> code = gen::Assemble(*generation, input);
    Require(code.ok() || !code.status().message().empty(), "a refusal is explained");
    if (!code.ok()) continue;
    const auto instructions = gen::DecodeAll(*generation, *code);
    if (!instructions.ok()) continue;
    for (const gen::Instruction& instruction : *instructions) gen::Validate(*generation, instruction).IgnoreError();
  }
}

}  // namespace heddle
