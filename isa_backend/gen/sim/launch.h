#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "gpu_hw/commands.h"
#include "gpu_hw/product.h"
#include "gpu_hw/state.h"
#include "isa_backend/gen/sim/address_space.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::sim {

// All the state that one GPGPU_WALKER runs under.
struct Launch {
  const hw::Product& product;
  const AddressSpace& memory;
  const hw::StateBaseAddress& heaps;
  const hw::MediaVfeState& front_end;
  hw::InterfaceDescriptor descriptor;
  hw::GpgpuWalker walker;
  hw::MediaCurbeLoad curbe;

  const hw::Generation& generation() const { return *product.generation; }
  bool UsesCurbe() const { return walker.payload_bytes == 0; }

  uint64_t KernelAddress() const { return heaps.instruction.base + descriptor.kernel_offset; }

  absl::StatusOr<std::span<uint32_t>> HeapDwords(std::string_view what, const hw::StateBaseAddress::Heap& heap,
                                                 uint64_t offset, uint64_t count) const {
    if (!heap.set_base || (heap.set_bytes && offset + count * sizeof(uint32_t) > heap.bytes)) {
      return absl::OutOfRangeError(absl::StrFormat("%s at offset %#x lies outside its heap", what, offset));
    }
    return memory.Dwords(what, heap.base + offset, count);
  }

  template <typename State>
  absl::StatusOr<State> Load(const hw::StateBaseAddress::Heap& heap, uint64_t offset) const {
    ASSIGN_OR_RETURN(const std::span<uint32_t> dwords,
                     HeapDwords(State::kName, heap, offset, hw::DwordsOf<State>(generation())));
    return hw::Unpack<State>(generation(), dwords);
  }
};

// Summed over the threads of a launch.
struct Counters {
  uint64_t instructions = 0;
  uint64_t sends = 0;
  uint64_t bytes_read = 0;  // Of buffers and images.
  uint64_t bytes_written = 0;
  uint64_t local_bytes = 0;  // Read and written.
  uint64_t scratch_bytes = 0;
  uint64_t out_of_bounds = 0;
  uint64_t issue_cycles = 0;

  void operator+=(const Counters& other) {
    for (const auto member :
         {&Counters::instructions, &Counters::sends, &Counters::bytes_read, &Counters::bytes_written,
          &Counters::local_bytes, &Counters::scratch_bytes, &Counters::out_of_bounds, &Counters::issue_cycles}) {
      this->*member += other.*member;
    }
  }
};

}  // namespace heddle::gen::sim
