#include "ocl_api/devices/cpu/cpu_kernel.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"
#include "ocl_api/devices/cpu/scratch.h"
#include "ocl_api/devices/cpu/tuning.h"
#include "platform/base/arithmetic.h"
#include "platform/os/clock.h"
#include "platform/os/float_environment.h"
#include "platform/os/thread.h"

namespace heddle::cpu {
namespace {

constexpr uint64_t kPicosecondsPerNanosecond = 1000;

uint64_t SaturatingProduct(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

}  // namespace

CpuKernel::CpuKernel(const KernelAbi& abi, const KernelCode& code, LoadedObject object)
    : object_(std::move(object)),
      tile_(code.tile),
      simd_width_(code.simd_width),
      private_bytes_(code.private_bytes),
      private_bytes_per_item_(code.private_bytes_per_item) {
  for (const KernelArgument& argument : abi.arguments) {
    if (argument.is_integer) integer_arguments_.push_back({argument.offset, argument.size});
  }
}

// About the logarithm of the product of the integer arguments, any of which may be a trip count.
uint32_t CpuKernel::IntegerBits(const hal::Launch& launch) const {
  uint32_t bits = 0;
  for (const IntegerField& field : integer_arguments_) {
    uint64_t value = 0;
    std::memcpy(&value, launch.argument_block.data() + field.offset, field.size);
    bits += std::bit_width(value);
  }
  return bits;
}

std::optional<uint64_t> CpuKernel::EstimateNanoseconds(const hal::Launch& launch) const {
  const uint64_t per_item = picoseconds_per_item_.load(std::memory_order_relaxed);
  if (per_item == 0) return std::nullopt;
  const int growth_bits = static_cast<int>(IntegerBits(launch) - integer_bits_.load(std::memory_order_relaxed));
  const uint64_t same_arguments = SaturatingProduct(per_item, Volume(launch.header.global_size));
  return SaturatingProduct(same_arguments, uint64_t{1} << std::clamp(growth_bits, 0, 63)) / kPicosecondsPerNanosecond;
}

absl::Status CpuKernel::Run(const hal::Launch& launch, task::Pool& pool) {
  const LaunchHeader& header = launch.header;
  const auto [unit, unit_counts] = launch.Units(tile_);
  const uint64_t units = Volume(unit_counts);
  const uint64_t private_bytes =
      private_bytes_ + private_bytes_per_item_ * RoundUp(unit[0], simd_width_) * unit[1] * unit[2];

  const uint64_t estimate = EstimateNanoseconds(launch).value_or(UINT64_MAX);
  const uint64_t chunks_worth_sharing = estimate / kGrainNanoseconds;
  const uint64_t grain = chunks_worth_sharing < 3 ? units : DivideRoundingUp(units, chunks_worth_sharing);

  std::atomic<bool> lacked_memory = false;
  const uint64_t start = os::NowNanoseconds();
  pool.ParallelFor(units, grain, [&](uint64_t first, uint64_t end) {
    const std::span<const std::byte> arguments = launch.argument_block;
    const std::optional<Scratch> scratch = ThreadScratch(arguments.size(), launch.local_bytes, private_bytes);
    if (!scratch) return lacked_memory.store(true);
    std::ranges::copy(arguments, scratch->argument_block);
    const os::DefaultVectorEnvironment environment;
    os::CallOnStack(scratch->stack_top, [&] {
      object_.entry(scratch->argument_block, scratch->local_memory, scratch->private_memory, first, end);
    });
  });
  if (lacked_memory) {
    return absl::ResourceExhaustedError(absl::StrCat("cannot map ", private_bytes, " bytes of private memory"));
  }

  const uint64_t threads = std::min<uint64_t>(pool.threads(), DivideRoundingUp(units, grain));
  const uint64_t picoseconds = SaturatingProduct(os::NowNanoseconds() - start, threads * kPicosecondsPerNanosecond);
  picoseconds_per_item_.store(picoseconds / Volume(header.global_size) + 1, std::memory_order_relaxed);
  integer_bits_.store(IntegerBits(launch), std::memory_order_relaxed);
  return absl::OkStatus();
}

}  // namespace heddle::cpu
