#include "gpu_hw/generation.h"

namespace heddle::hw {
namespace {

constexpr Generation kGen9Core = {
    .id = GenerationId::kGen9,
    .name = "Gen9",
    .has_half = true,
    .has_double = true,
    .has_int64 = true,
    .has_dword_multiply = true,
    .has_float_divide = true,
    .has_goto = true,
    .has_split_send = true,
    .address_bits = 48,
    .has_int64_atomics = true,
    .local_memory_bytes = 64 << 10,
    .l3_partition = 0x60000321,
    .max_scratch_bytes_per_thread = 2 << 20,
    .cache_line_bytes = 64,
    .max_buffer_surface_bytes = uint64_t{1} << 32,
    .max_threads_per_group = 64,
    .max_work_group_size = 256,
    .max_binding_table_entries = 240,
    .barrier_id_mask = 0x8f000000,
    .max_samplers = 16,
    .max_image_2d_size = 16384,
    .max_image_3d_size = 2048,
    .max_image_array_size = 2048,
};

}  // namespace

constexpr Generation kGen9 = kGen9Core;

constexpr Generation kGen9Lp = [] {
  Generation generation = kGen9Core;
  generation.name = "Gen9LP";
  generation.has_dword_multiply = false;
  generation.workarounds.aligned_64_bit_regions = true;
  return generation;
}();

constexpr Generation kGen12Lp = {
    .id = GenerationId::kGen12Lp,
    .name = "Gen12LP",
    .has_half = true,
    .has_rotate = true,
    .has_goto = true,
    .goto_jumps_on_true = true,
    .has_split_send = true,
    .has_align1_ternary = true,
    .has_accumulator_as_second_source = true,
    .has_software_scoreboard = true,
    .scoreboard_tokens = 16,
    .address_bits = 48,
    .has_int64_atomics = true,
    .local_memory_bytes = 64 << 10,
    .local_memory_needs_fence = true,
    .max_scratch_bytes_per_thread = 2 << 20,
    .cache_line_bytes = 64,
    .max_buffer_surface_bytes = uint64_t{1} << 32,
    .max_threads_per_group = 64,
    .max_work_group_size = 512,
    .max_binding_table_entries = 240,
    .barrier_id_mask = 0x7f000000,
    .max_samplers = 16,
    .max_image_2d_size = 16384,
    .max_image_3d_size = 2048,
    .max_image_array_size = 2048,
    .workarounds = {.fused_eus = true, .base_addresses_need_3d = true},
};

}  // namespace heddle::hw
