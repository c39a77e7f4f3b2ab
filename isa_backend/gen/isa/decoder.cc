#include "isa_backend/gen/isa/decoder.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/isa/compaction.h"
#include "isa_backend/gen/isa/instruction_fields.h"

namespace heddle::gen {

absl::StatusOr<Instruction> Decode(const hw::Generation& generation, std::span<const std::byte> code) {
  Bits bits = 0;
  if (!code.empty()) std::memcpy(&bits, code.data(), std::min(code.size(), sizeof bits));
  Instruction instruction = {.compacted = kCompactedField.Read(bits) != 0};
  if (code.size() < instruction.Bytes()) return absl::OutOfRangeError("the code ends inside an instruction");

  const Layout& layout = LayoutOf(generation);
  Transfer io = Transfer::Reading(instruction.compacted ? Expand(layout, static_cast<uint64_t>(bits)) : bits);
  TransferInstruction(io, layout, instruction);
  if (io.failure().empty()) return instruction;
  return absl::InvalidArgumentError(absl::StrFormat("%s instruction %016x%016x has a reserved or unsupported %s",
                                                    generation.name, static_cast<uint64_t>(io.bits() >> 64),
                                                    static_cast<uint64_t>(io.bits()), io.failure()));
}

absl::StatusOr<std::vector<Instruction>> DecodeAll(const hw::Generation& generation, std::span<const std::byte> code) {
  std::vector<Instruction> instructions;
  const auto last =
      std::ranges::find_if(code.rbegin(), code.rend(), [](std::byte byte) { return byte != std::byte{0}; });
  const size_t used = code.rend() - last;
  for (size_t offset = 0; offset < used; offset += instructions.back().Bytes()) {
    const absl::StatusOr<Instruction> instruction = Decode(generation, code.subspan(offset));
    if (!instruction.ok()) {
      return absl::Status(instruction.status().code(),
                          absl::StrFormat("at offset %#x: %s", offset, instruction.status().message()));
    }
    instructions.push_back(*instruction);
  }
  return instructions;
}

}  // namespace heddle::gen
