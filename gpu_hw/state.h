// The state that commands and messages point to: interface descriptors, surfaces and samplers.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "gpu_hw/field.h"

namespace heddle::hw {

// The same values select the mode in cr0.
enum class Rounding : uint8_t { kNearestEven, kUp, kDown, kTowardZero };

struct InterfaceDescriptor {
  static constexpr std::string_view kName = "INTERFACE_DESCRIPTOR_DATA";
  static constexpr uint32_t kDwords = 8;

  uint64_t kernel_offset = 0;  // In the instruction heap.
  bool alternate_float_mode = false;
  bool single_program_flow = false;
  bool kernel_sets_denormals = false;  // From Gen8 on.
  uint32_t sampler_offset = 0;         // In the dynamic heap.
  uint32_t binding_table_offset = 0;   // In the surface heap.
  uint16_t per_thread_offset = 0;
  uint16_t per_thread_registers = 0;
  uint16_t threads = 0;
  uint32_t local_memory_bytes = 0;
  bool barrier = false;
  Rounding rounding = Rounding::kNearestEven;
  uint8_t cross_thread_registers = 0;  // Not on Gen7.

  void SetLocalMemoryBytes(const Generation& generation, uint32_t at_least) {
    const uint32_t least = generation.id >= GenerationId::kGen9 ? 1024 : 4096;
    local_memory_bytes = at_least == 0 ? 0 : std::max(std::bit_ceil(at_least), least);
  }

  void Fields(const Generation& generation, auto&& field) {
    const bool is_wide = HasWideAddresses(generation);
    const uint8_t next = is_wide ? 2 : 1;
    field("kernel_offset", kernel_offset, Aligned(0, 6, is_wide ? 47 : 31));
    field("alternate_float_mode", alternate_float_mode, Bit(next, 16));
    field("single_program_flow", single_program_flow, Bit(next, 18));
    if (is_wide) field("kernel_sets_denormals", kernel_sets_denormals, Bit(next, 19));
    field("sampler_offset", sampler_offset, Aligned(next + 1, 5, 31));
    field("binding_table_offset", binding_table_offset, Aligned(next + 2, 5, 15));
    field("per_thread_offset", per_thread_offset, Bits(next + 3, 0, 15));
    field("per_thread_registers", per_thread_registers, Bits(next + 3, 16, 31));
    field("threads", threads, Bits(next + 4, 0, is_wide ? 9 : 7));
    field("local_memory_bytes", local_memory_bytes,
          generation.id >= GenerationId::kGen9 ? PowerOfTwo(next + 4, 16, 20, 512, Field::Kind::kZeroOrPowerOfTwo)
                                               : Field{static_cast<uint8_t>(next + 4), 16, 20, 12});
    field("barrier", barrier, Bit(next + 4, 21));
    field("rounding", rounding, Bits(next + 4, 22, 23));
    if (generation.id > GenerationId::kGen7)
      field("cross_thread_registers", cross_thread_registers, Bits(next + 5, 0, 7));
  }
};

struct BindingTableEntry {
  static constexpr std::string_view kName = "BINDING_TABLE_STATE";
  static constexpr uint32_t kDwords = 1;

  uint32_t surface_offset = 0;  // In the surface heap.

  void Fields(const Generation& generation, auto&& field) {
    field("surface_offset", surface_offset, Aligned(0, HasWideAddresses(generation) ? 6 : 5, 31));
  }
};

struct SurfaceState {
  static constexpr std::string_view kName = "RENDER_SURFACE_STATE";
  static constexpr uint32_t Dwords(const Generation& generation) { return HasWideAddresses(generation) ? 16 : 8; }

  enum class Type : uint8_t { k1d, k2d, k3d, kCube, kBuffer, kStructuredBuffer, kNull = 7 };
  enum class Tiling : uint8_t { kLinear, kW, kX, kY };
  enum class Select : uint8_t { kZero, kOne, kRed = 4, kGreen, kBlue, kAlpha };
  static constexpr uint16_t kRawFormat = 0x1ff;

  Type type = Type::kNull;
  Tiling tiling = Tiling::kLinear;
  uint16_t format = kRawFormat;
  bool array = false;
  uint32_t layer_pitch = 0;  // With has_layer_pitch. In rows; from Gen9 on, in elements for a 1D array.
  // Without it, a layer's rows are padded to the alignment, and unless `tight_layers` room is left for levels.
  uint8_t row_alignment = 4;
  bool tight_layers = true;
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t pitch = 1;  // In bytes, from row to row; in a buffer from element to element.
  uint8_t log2_samples = 0;
  uint16_t first_layer = 0;
  uint8_t last_level = 0;
  uint8_t first_level = 0;
  uint8_t tiled_resource_mode = 0;
  uint16_t y_offset = 0;
  uint16_t x_offset = 0;
  uint8_t auxiliary_mode = 0;
  std::array<Select, 4> swizzle = {Select::kRed, Select::kGreen, Select::kBlue,
                                   Select::kAlpha};  // With has_channel_selects.
  uint64_t address = 0;

  // A buffer spreads its number of elements, less one, over the three extents.
  uint64_t BufferElements() const { return ((width - 1) & 0x7f) + ((height - 1) << 7) + ((depth - 1ULL) << 21) + 1; }
  void SetBufferElements(uint64_t count) {
    width = ((count - 1) & 0x7f) + 1;
    height = ((count - 1) >> 7 & 0x3fff) + 1;
    depth = ((count - 1) >> 21) + 1;
  }

  void Fields(const Generation& generation, auto&& field) {
    HasWideAddresses(generation) ? Gen8Fields(generation, field) : Gen7Fields(generation, field);
    field("format", format, Bits(0, 18, 26));
    field("array", array, Bit(0, 28));
    field("type", type, Bits(0, 29, 31));
    field("width", width, MinusOne(2, 0, 13));
    field("height", height, MinusOne(2, 16, 29));
    field("pitch", pitch, MinusOne(3, 0, 17));
    field("depth", depth, MinusOne(3, 21, 31));
    field("log2_samples", log2_samples, Bits(4, 3, 5));
    field("first_layer", first_layer, Bits(4, 18, 28));
    field("last_level", last_level, Bits(5, 0, 3));
    field("first_level", first_level, Bits(5, 4, 7));
    field("x_offset", x_offset, Field{.dword = 5, .low = 25, .high = 31, .shift = 2});
    if (!generation.has_channel_selects) return;
    field("alpha", swizzle[3], Bits(7, 16, 18));
    field("blue", swizzle[2], Bits(7, 19, 21));
    field("green", swizzle[1], Bits(7, 22, 24));
    field("red", swizzle[0], Bits(7, 25, 27));
  }

  void Gen7Fields(const Generation& generation, auto& field) {
    field("tight_layers", tight_layers, Bit(0, 10));
    field("tiling", tiling, Bits(0, 13, 14));
    field("row_alignment", row_alignment, PowerOfTwo(0, 16, 17, 2));
    field("address", address, Address(generation, 1, 0));
    Fixed(field, "cache_policy", generation.cached_policy, Bits(5, 16, 19));
    field("y_offset", y_offset, Field{.dword = 5, .low = 20, .high = 23, .shift = 1});
    field("auxiliary_mode", auxiliary_mode, Bits(6, 0, 1));
  }

  void Gen8Fields(const Generation& generation, auto& field) {
    field("tiling", tiling, Bits(0, 12, 13));
    Fixed(field, "column_alignment", 4, PowerOfTwo(0, 14, 15, 2));
    field("row_alignment", row_alignment, PowerOfTwo(0, 16, 17, 2));
    field("layer_pitch", layer_pitch, Field{.dword = 1, .low = 0, .high = 14, .shift = 2});
    Fixed(field, "cache_policy", generation.cached_policy, Bits(1, 24, 30));
    field("tiled_resource_mode", tiled_resource_mode, Bits(5, 18, 19));
    field("y_offset", y_offset, Field{.dword = 5, .low = 21, .high = 23, .shift = 2});
    field("auxiliary_mode", auxiliary_mode, Bits(6, 0, 2));
    field("address", address, Address(generation, 8, 0));
  }
};

struct SamplerState {
  static constexpr std::string_view kName = "SAMPLER_STATE";
  static constexpr uint32_t kDwords = 4;

  enum class Filter : uint8_t { kNearest, kLinear };
  enum class Addressing : uint8_t { kWrap, kMirror, kClamp, kCube, kBorder };

  Filter minify = Filter::kNearest;
  Filter magnify = Filter::kNearest;
  uint32_t border_offset = 0;  // Of four 32-bit channels, in the dynamic heap.
  std::array<Addressing, 3> addressing = {};
  bool unnormalized = false;

  void Fields(const Generation& generation, auto&& field) {
    field("minify", minify, Bits(0, 14, 16));
    field("magnify", magnify, Bits(0, 17, 19));
    Fixed(field, "clamp_level_first", 1, Bit(0, 28));
    field("border_offset", border_offset, HasWideAddresses(generation) ? Aligned(2, 6, 23) : Aligned(2, 5, 31));
    field("address_z", addressing[2], Bits(3, 0, 2));
    field("address_y", addressing[1], Bits(3, 3, 5));
    field("address_x", addressing[0], Bits(3, 6, 8));
    field("unnormalized", unnormalized, Bit(3, 10));
    Fixed(field, "round_addresses", magnify == Filter::kLinear ? 0x3f : 0, Bits(3, 13, 18));
  }
};

}  // namespace heddle::hw
