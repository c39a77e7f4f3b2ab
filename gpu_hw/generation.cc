// Each generation is told by how it differs from the one before.
#include "gpu_hw/generation.h"

namespace heddle::hw {
namespace {

// 64 KiB of local memory for each subslice, room for the payloads, and the rest as cache.
constexpr RegisterSetting kIvyBridgeL3[] = {{0xb010, 0x00a00000}, {0xb020, 0x010000a1}, {0xb024, 0x00040810}};
constexpr RegisterSetting kBayTrailL3[] = {{0xb010, 0x00d30000}, {0xb020, 0x01020021}, {0xb024, 0}};
// The last two let L3 perform atomics, which i915 turns off until a context has given the data port a share of it.
constexpr RegisterSetting kHaswellL3[] = {
    {0xb010, 0x08800000}, {0xb020, 0x010000a1}, {0xb024, 0x00040810}, {0xb038, 0}, {0xe49c, 0x00400000}};
constexpr RegisterSetting kBroadwellL3[] = {{0x7034, 0x60000121}};
constexpr RegisterSetting kSkylakeL3[] = {{0x7034, 0x60000321}};
constexpr RegisterSetting kIceLakeL3[] = {{0x7034, 0xa0000720}};

constexpr Generation LowPower(Generation generation, std::string_view name) {
  generation.name = name;
  generation.has_mixed_float = true;
  generation.has_dword_multiply = false;
  generation.workarounds.aligned_64_bit_regions = true;
  return generation;
}

}  // namespace

constexpr Generation kGen7 = {
    .id = GenerationId::kGen7,
    .name = "Gen7",
    .has_float_divide = true,
    .address_subregisters = 8,
    .address_bits = 31,
    .needs_relocations = true,
    .max_scratch_block_registers = 4,
    .cached_policy = 1,
    .local_memory_bytes = 64 << 10,
    .l3_partition = kIvyBridgeL3,
    .max_scratch_bytes_per_thread = 2 << 20,
    .cache_line_bytes = 64,
    .max_buffer_surface_bytes = uint64_t{1} << 31,
    .max_threads_per_group = 64,
    .max_work_group_size = 256,
    .max_binding_table_entries = 240,
    .barrier_id_mask = 0x0f000000,
    .max_samplers = 16,
    .max_image_2d_size = 16384,
    .max_image_3d_size = 2048,
    .max_image_array_size = 2048,
    .workarounds = {.even_destinations = true,
                    .halves_step_registers = true,
                    .null_compare_switches = true,
                    .narrow_compare = true,
                    .narrow_ternary = true,
                    .accumulator_follows_channels = true},
};

constexpr Generation kGen7Lp = [] {
  Generation generation = kGen7;
  generation.name = "Gen7LP";
  generation.l3_partition = kBayTrailL3;
  return generation;
}();

constexpr Generation kGen75 = [] {
  Generation generation = kGen7;
  generation.id = GenerationId::kGen75;
  generation.name = "Gen7.5";
  generation.l3_partition = kHaswellL3;
  generation.has_channel_selects = true;
  generation.workarounds = {.even_destinations = true,
                            .halves_step_registers = true,
                            .null_compare_switches = true,
                            .narrow_bit_field_insert = true,
                            .copies_local_memory_index = true};
  return generation;
}();

constexpr Generation kGen8 = [] {
  Generation generation = kGen75;
  generation.id = GenerationId::kGen8;
  generation.name = "Gen8";
  generation.has_half = true;
  generation.has_float_denormals = true;
  generation.has_double = true;
  generation.has_int64 = true;
  generation.has_dword_multiply = true;
  generation.has_bitwise_negation = true;
  generation.has_math_immediates = true;
  generation.has_goto = true;
  generation.address_subregisters = 16;
  generation.address_bits = 48;
  generation.needs_relocations = false;
  generation.max_a64_lanes = 8;
  generation.max_scratch_block_registers = 8;
  generation.cached_policy = 0x78;
  generation.has_int64_atomics = true;
  generation.l3_partition = kBroadwellL3;
  generation.max_buffer_surface_bytes = uint64_t{1} << 32;
  generation.has_indirect_payload = true;
  generation.has_layer_pitch = true;
  generation.workarounds = {.even_destinations = true};
  return generation;
}();

constexpr Generation kGen8Lp = [] {
  Generation generation = LowPower(kGen8, "Gen8LP");
  generation.address_bits = 32;
  generation.needs_relocations = true;
  return generation;
}();

constexpr Generation kGen9 = [] {
  Generation generation = kGen8;
  generation.id = GenerationId::kGen9;
  generation.name = "Gen9";
  generation.has_mixed_float = true;
  generation.has_split_send = true;
  generation.max_a64_lanes = 16;
  generation.cached_policy = 2 << 1;  // An entry of i915's table.
  generation.l3_partition = kSkylakeL3;
  generation.barrier_id_mask = 0x8f000000;
  generation.has_level_zero_sampling = true;
  generation.has_headerless_typed = true;
  generation.workarounds = {};
  return generation;
}();

constexpr Generation kGen9Lp = LowPower(kGen9, "Gen9LP");

constexpr Generation kGen11 = [] {
  Generation generation = kGen9;
  generation.id = GenerationId::kGen11;
  generation.name = "Gen11";
  generation.has_double = false;
  generation.has_int64 = false;
  generation.has_dword_multiply = false;
  generation.has_rotate = true;
  generation.goto_jumps_on_true = true;
  generation.has_align1_ternary = true;
  generation.local_memory_needs_fence = true;
  generation.l3_partition = kIceLakeL3;
  generation.barrier_id_mask = 0x7f000000;
  return generation;
}();

constexpr Generation kGen12Lp = [] {
  Generation generation = kGen11;
  generation.id = GenerationId::kGen12Lp;
  generation.name = "Gen12LP";
  generation.has_float_divide = false;
  generation.has_accumulator_as_second_source = true;
  generation.has_software_scoreboard = true;
  generation.scoreboard_tokens = 16;
  generation.l3_partition = {};
  generation.max_work_group_size = 512;
  generation.workarounds = {.fused_eus = true, .base_addresses_need_3d = true};
  return generation;
}();

}  // namespace heddle::hw
