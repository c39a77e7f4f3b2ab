#include "platform/os/mapping.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::os {

absl::StatusOr<Mapping> Mapping::Create(size_t bytes) { return CreateWith(0, bytes); }

absl::StatusOr<Mapping> Mapping::CreateLow(size_t bytes) { return CreateWith(MAP_32BIT, bytes); }

absl::StatusOr<Mapping> Mapping::CreateWith(int flags, size_t bytes) {
  void* data =
      mmap(nullptr, std::max<size_t>(bytes, 1), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (data == MAP_FAILED) return absl::ResourceExhaustedError(absl::StrCat("cannot map ", bytes, " bytes of memory"));
  return Mapping(static_cast<std::byte*>(data), RoundUp(std::max<size_t>(bytes, 1), kPageBytes));
}

absl::StatusOr<Mapping> Mapping::CreateHuge(size_t bytes) {
  ASSIGN_OR_RETURN(Mapping mapping, Create(std::max(bytes, bytes + kHugePageBytes)));
  const auto address = reinterpret_cast<uintptr_t>(mapping.data_);
  const size_t head = RoundUp(address, kHugePageBytes) - address;
  const size_t size = RoundUp(bytes, kPageBytes);
  if (head > 0) munmap(mapping.data_, head);
  munmap(mapping.data_ + head + size, mapping.size_ - head - size);
  mapping.data_ += head;
  mapping.size_ = size;
  madvise(mapping.data_, mapping.size_, MADV_HUGEPAGE);
  return mapping;
}

Mapping::~Mapping() {
  if (data_ != nullptr) munmap(data_, size_);
}

absl::Status Mapping::Restrict(size_t bytes, Access access) {
  const int protection = access == Access::kNone ? PROT_NONE : PROT_READ | PROT_EXEC;
  if (mprotect(data_, bytes, protection) != 0) return absl::ErrnoToStatus(errno, "cannot protect memory");
  return absl::OkStatus();
}

}  // namespace heddle::os
