#include "platform/os/build_id.h"

#include <elf.h>

#include <span>

#include "platform/base/arithmetic.h"

// The linker defines this in each module, at the module's own first byte.
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace heddle::os {

std::string OwnBuildId() {
  const auto* const base = reinterpret_cast<const char*>(&__ehdr_start);
  const std::span segments(reinterpret_cast<const Elf64_Phdr*>(base + __ehdr_start.e_phoff), __ehdr_start.e_phnum);
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    // Notes lie in the segment that starts with the header, so their offset in the file holds in memory too.
    for (size_t at = segment.p_offset; at < segment.p_offset + segment.p_filesz;) {
      const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(base + at);
      const size_t description = RoundUp(at + sizeof note + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID) return {base + description, note.n_descsz};
      at = RoundUp(description + note.n_descsz, segment.p_align);
    }
  }
  return "";
}

}  // namespace heddle::os
