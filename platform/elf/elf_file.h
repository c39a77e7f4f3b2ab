// 64-bit little-endian ELF files as lists of named sections.
#pragma once

#include <elf.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace heddle::elf {

struct Section {
  std::string_view name;
  std::string_view contents;
  uint32_t type = SHT_PROGBITS;

  bool operator==(const Section&) const = default;
};

// Refers to bytes that someone else owns.
struct File {
  uint16_t type = ET_NONE;
  uint16_t machine = EM_NONE;
  std::vector<Section> sections;  // Without the null section and the table of names.

  const Section* Find(std::string_view name) const;
};

// The last section's contents end the file.
std::string Write(const File& file);

// Takes any bytes at all. The result points into them.
absl::StatusOr<File> Read(std::string_view bytes);

}  // namespace heddle::elf
