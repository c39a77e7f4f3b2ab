#include "isa_backend/compiler/compiler.h"
#include "testing/parsers/fuzzer.h"

namespace heddle {

void FuzzOne(std::string_view input) {
  if (!input.starts_with("\x03\x02\x23\x07") && !input.starts_with("\x07\x23\x02\x03")) return;
  static const TargetInfo target = *compiler::FindTarget("x86-64-v3");
  const compiler::BuildResult result = compiler::Build(target, {.main = {"module", std::string(input)}}, "");
  Require(result.binary.ok() || !result.log.empty(), "a refusal is explained");
}

}  // namespace heddle
