#include <string>

#include "isa_backend/abi/printf_buffer.h"
#include "isa_backend/abi/printf_decoder.h"
#include "testing/parsers/fuzzer.h"

namespace heddle {

// The input is a format, a null character and a record's arguments.
void FuzzOne(std::string_view input) {
  const std::string strings[] = {std::string(input.substr(0, input.find('\0'))), "text"};
  const std::string_view arguments = input.substr(strings[0].size() + (strings[0].size() < input.size()));
  const PrintfRecordHeader header = {.bytes = static_cast<uint32_t>(sizeof header + arguments.size())};
  const std::string record = std::string(reinterpret_cast<const char*>(&header), sizeof header).append(arguments);
  Require(DecodePrintf(record, strings).starts_with(strings[0].substr(0, strings[0].find('%'))),
          "the text before the first conversion is printed");
  DecodePrintf(arguments, strings);
}

}  // namespace heddle
