#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace heddle::bench {

inline std::string Escape(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

// The style sheet's class for a device's colour.
inline std::string ColourOf(size_t device) { return absl::StrCat("d", device % 6); }

}  // namespace heddle::bench
