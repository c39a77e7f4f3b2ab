#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "isa_backend/compiler/compiler.h"
#include "platform/os/disk_cache.h"

namespace heddle::ocl {

// The compiler's costly steps, remembered on disk. A key covers this very build of Heddle, the target and every input.
// The files that a source includes are known only afterwards, so its entry lists them and is checked against the disk.
class ProgramCache {
 public:
  using Digest = os::DiskCache::Key;

  // With no directory it only passes calls on.
  explicit ProgramCache(const std::optional<std::string>& directory);

  // In HEDDLE_CACHE_DIR, or the user's cache directory.
  static const ProgramCache& FromEnvironment();

  // As compiler::Build for an executable, and compiler::Compile for an object.
  compiler::BuildResult FromSource(const TargetInfo& target, frontend::Source source, std::string_view options,
                                   BinaryKind kind) const;

  // `bitcode_digest` is DigestOf(executable.bitcode).
  absl::StatusOr<KernelCode> GenerateKernel(const TargetInfo& target, const ProgramBinary& executable,
                                            const Digest& bitcode_digest, size_t kernel,
                                            const LaunchAssumptions& assumptions) const;

  static Digest DigestOf(std::string_view bytes);

 private:
  template <typename... Parts>
  Digest KeyOf(const TargetInfo& target, const Parts&... parts) const;

  const std::string build_id_;
  std::optional<os::DiskCache> disk_;
};

}  // namespace heddle::ocl
