#include "ocl_api/core/printf_output.h"

#include <algorithm>
#include <cstdio>

#include "isa_backend/abi/printf_buffer.h"
#include "isa_backend/abi/printf_decoder.h"
#include "platform/base/status_macros.h"
#include "platform/os/float_environment.h"

namespace heddle::ocl {

absl::StatusOr<std::unique_ptr<hal::Memory>> CreatePrintfBuffer(hal::Device& device) {
  const PrintfBufferHeader header = {.capacity = kPrintfBufferBytes};
  ASSIGN_OR_RETURN(std::unique_ptr<hal::Memory> buffer, device.Allocate(sizeof header + kPrintfBufferBytes));
  RETURN_IF_ERROR(buffer->Write(0, std::as_bytes(std::span(&header, 1))));
  return buffer;
}

absl::Status FlushPrintfBuffer(hal::Memory& buffer, std::span<const std::string> strings) {
  PrintfBufferHeader header;
  RETURN_IF_ERROR(buffer.Read(0, std::as_writable_bytes(std::span(&header, 1))));
  if (header.used == 0) return absl::OkStatus();
  std::string records(std::min(header.used, kPrintfBufferBytes), '\0');
  RETURN_IF_ERROR(buffer.Read(sizeof header, std::as_writable_bytes(std::span(records))));

  const os::DefaultFloatEnvironment environment;
  const std::string text = DecodePrintf(records, strings);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  return absl::OkStatus();
}

}  // namespace heddle::ocl
