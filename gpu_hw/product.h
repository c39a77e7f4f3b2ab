#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "gpu_hw/generation.h"

namespace heddle::hw {

// One configuration of one chip. The counts are those of a part with nothing fused off; i915 reports the real ones.
struct Product {
  std::string_view name;  // As --device takes it. Of the rows that share a name, the first is what the name means.
  std::string_view description;
  const Generation* generation;
  uint32_t slices;
  uint32_t subslices;  // In all. On Gen12 these are dual subslices.
  uint32_t eus_per_subslice;
  uint32_t threads_per_eu;
  uint32_t l3_kib;
  uint32_t timestamp_hz;
  std::span<const uint16_t> pci_ids;  // The first is the one that the simulator presents.

  constexpr uint32_t Eus() const { return subslices * eus_per_subslice; }
  // A work-group runs on one subslice.
  constexpr uint32_t ThreadsPerSubslice() const { return eus_per_subslice * threads_per_eu; }
  constexpr uint32_t Threads() const { return Eus() * threads_per_eu; }
  // What fits even a kernel of eight channels.
  constexpr uint32_t MaxWorkGroupSize() const {
    return std::min(generation->max_work_group_size, std::bit_floor(8 * ThreadsPerSubslice()));
  }
};

inline constexpr uint16_t kIntelVendorId = 0x8086;

std::span<const Product> Products();

// These return null for a device that is not in the table.
const Product* FindProductByPciId(uint16_t pci_id);
// Takes a product's name in any case, one of ocloc's other names for it ("tgl", "gen9"), or a PCI id ("0x1912").
const Product* FindProduct(std::string_view name);

}  // namespace heddle::hw
