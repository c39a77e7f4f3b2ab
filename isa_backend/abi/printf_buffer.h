// The buffer that kernels append printf calls to and the host decodes. It is little-endian and aligned to four bytes:
//
//   buffer:   PrintfBufferHeader, record...
//   record:   PrintfRecordHeader, argument...
//   argument: PrintfArgumentHeader, the packed elements, padding to a multiple of four bytes
#pragma once

#include <cstdint>

namespace heddle {

struct PrintfBufferHeader {
  uint32_t capacity = 0;  // Bytes available for records: a multiple of four, at most 1 GiB. The host sets it.
  uint32_t used = 0;      // Bytes claimed, which passes `capacity` on overflow. The host clears it before a launch.
};

// Records end at min(used, capacity), or at a `bytes` of zero, which the call that overflowed leaves on its own.
struct PrintfRecordHeader {
  uint32_t bytes = 0;   // Of the whole record.
  uint32_t format = 0;  // A string index.
};

// A string index selects from ProgramBinary::printf_strings. This one stands for a null pointer, or any other that
// does not point to a string constant.
inline constexpr uint32_t kUnknownPrintfString = 0xffffffff;

enum class PrintfArgumentKind : uint8_t {
  kInteger,  // Scalars narrower than int are promoted; vector elements are not.
  kFloat,    // Of 2, 4 or 8 bytes.
  kPointer,  // Eight bytes.
  kString,   // A four-byte string index.
};

// Describes what the call passed, which need not be what the format asks for.
struct PrintfArgumentHeader {
  PrintfArgumentKind kind = PrintfArgumentKind::kInteger;
  uint8_t element_bytes = 0;
  uint16_t element_count = 0;  // One for a scalar.
};

}  // namespace heddle
