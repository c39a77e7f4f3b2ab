#include "platform/os/build_id.h"

#include <link.h>

#include <algorithm>
#include <span>

#include "platform/base/arithmetic.h"

namespace heddle::os {
namespace {

using Segments = std::span<const Elf64_Phdr>;

bool Holds(Segments segments, uintptr_t address) {
  return std::ranges::any_of(segments, [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_memsz;
  });
}

std::string BuildIdAmong(Segments segments, uintptr_t base) {
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* const notes = reinterpret_cast<const char*>(base + segment.p_vaddr);
    for (size_t at = 0; at < segment.p_filesz;) {
      const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(notes + at);
      const size_t description = RoundUp(at + sizeof note + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID) return {notes + description, note.n_descsz};
      at = RoundUp(description + note.n_descsz, segment.p_align);
    }
  }
  return "";
}

}  // namespace

std::string OwnBuildId() {
  const auto visit = [](dl_phdr_info* module, size_t, void* id) {
    const Segments segments(module->dlpi_phdr, module->dlpi_phnum);
    if (!Holds(segments, reinterpret_cast<uintptr_t>(&Holds) - module->dlpi_addr)) return 0;
    *static_cast<std::string*>(id) = BuildIdAmong(segments, module->dlpi_addr);
    return 1;
  };
  std::string id;
  dl_iterate_phdr(visit, &id);
  return id;
}

}  // namespace heddle::os
