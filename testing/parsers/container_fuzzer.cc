#include <zlib.h>

#include <cstring>
#include <string>

#include "isa_backend/abi/container.h"
#include "isa_backend/abi/gen_kernel.h"
#include "testing/parsers/fuzzer.h"

namespace heddle {

void FuzzOne(std::string_view input) {
  if (input.size() < sizeof(uint32_t)) return;
  // With the wrong checksum, next to nothing would be read.
  std::string file(input);
  const size_t covered = file.size() - sizeof(uint32_t);
  const uint32_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(file.data()), covered);
  std::memcpy(&file[covered], &checksum, sizeof checksum);

  const absl::StatusOr<ProgramBinary> program = ReadContainer(file);
  if (!program.ok()) return;
  for (const KernelCode& code : program->native_code) ReadGenKernel(code.image).IgnoreError();
  const std::string written = WriteContainer(*program);
  const absl::StatusOr<ProgramBinary> again = ReadContainer(written);
  Require(again.ok() && WriteContainer(*again) == written, "what was read can be written and read again");
}

}  // namespace heddle
