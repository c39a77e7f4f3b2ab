#include "isa_backend/compiler/compiler.h"
#include "testing/parsers/fuzzer.h"

namespace heddle {

void FuzzOne(std::string_view input) {
  static const TargetInfo target = *compiler::FindTarget("x86-64-v3");
  const compiler::BuildResult object = compiler::Compile(target, {.main = {"k.cl", "kernel void k() {}"}}, input);
  Require(object.binary.ok() || !object.log.empty(), "a refusal to compile is explained");
  Require(!compiler::Link(target, {}, input).log.empty(), "a refusal to link is explained");
}

}  // namespace heddle
