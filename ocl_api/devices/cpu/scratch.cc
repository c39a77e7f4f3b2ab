#include "ocl_api/devices/cpu/scratch.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "isa_backend/abi/kernel_abi.h"
#include "platform/base/arithmetic.h"
#include "platform/os/host_block.h"
#include "platform/os/mapping.h"

namespace heddle::cpu {
namespace {

// Only spills live on the stack, and untouched pages cost nothing.
constexpr size_t kStackBytes = size_t{16} << 20;
constexpr size_t kGuardBytes = size_t{1} << 20;
// Most kernels fit, so most threads map their scratch once.
constexpr size_t kMinDataBytes = size_t{1} << 20;

// A thread_local would be destroyed before the host's exit handlers, which may still run kernels.
os::Mapping& ThreadMapping() {
  static const pthread_key_t kKey = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void* mapping) { delete static_cast<os::Mapping*>(mapping); });
    return key;
  }();
  auto* mapping = static_cast<os::Mapping*>(pthread_getspecific(kKey));
  if (mapping == nullptr) {
    mapping = new os::Mapping;
    pthread_setspecific(kKey, mapping);
  }
  return *mapping;
}

uint64_t Padded(uint64_t bytes) { return RoundUp(bytes + os::HostBlock::kPadding, kMaxTypeAlignment); }

}  // namespace

std::optional<Scratch> ThreadScratch(uint64_t argument_bytes, uint64_t local_bytes, uint64_t private_bytes) {
  const uint64_t data_bytes = Padded(argument_bytes) + Padded(local_bytes) + Padded(private_bytes);
  os::Mapping& mapping = ThreadMapping();
  if (mapping.size() < kStackBytes + data_bytes) {
    mapping = {};
    absl::StatusOr<os::Mapping> larger = os::Mapping::Create(kStackBytes + std::max(kMinDataBytes, data_bytes));
    if (!larger.ok() || !larger->Restrict(kGuardBytes, os::Mapping::Access::kNone).ok()) return std::nullopt;
    mapping = *std::move(larger);
  }
  std::byte* const data = mapping.data() + kStackBytes;
  std::byte* const local_memory = data + Padded(argument_bytes);
  return Scratch{data, data, local_memory, local_memory + Padded(local_bytes)};
}

}  // namespace heddle::cpu
