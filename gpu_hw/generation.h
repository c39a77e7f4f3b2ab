// What each generation of Intel GPU can do. Code asks for a capability by name; only the encodings and the command
// layouts look at `id`.
#pragma once

#include <cstdint>
#include <string_view>

namespace heddle::hw {

// The value is ten times the version, so that generations compare by age.
enum class GenerationId : uint8_t { kGen9 = 90, kGen12Lp = 120 };

inline constexpr uint32_t kRegisterBytes = 32;
inline constexpr uint32_t kRegisterCount = 128;

struct Workarounds {
  // Two EUs share an instruction pointer, so a thread also passes through code that only its partner needs, with every
  // channel off. A NoMask instruction there still executes.
  bool fused_eus = false;
  // A region with a 64-bit type, or of a 32 x 32-bit multiply, must keep each channel's bytes in the same place in the
  // source and the destination, and may be neither indirect nor an architecture register.
  bool aligned_64_bit_regions = false;
  // STATE_BASE_ADDRESS takes effect only while the 3D pipeline is selected.
  bool base_addresses_need_3d = false;
};

struct Generation {
  GenerationId id;
  std::string_view name;

  // Types and arithmetic.
  bool has_half = false;
  bool has_double = false;
  bool has_int64 = false;
  bool has_dword_multiply = false;  // mul takes two 32-bit sources; otherwise its second has 16 bits.
  bool has_rotate = false;
  bool has_float_divide = false;  // math.fdiv and math.pow.

  // Instructions.
  bool has_goto = false;
  bool goto_jumps_on_true = false;  // Otherwise, without branch control, the channels that fail the predicate jump.
  bool has_split_send = false;
  bool has_align1_ternary = false;  // Three-source instructions take strides, 16-bit types and immediates.
  bool has_accumulator_as_second_source = false;
  bool has_software_scoreboard = false;
  uint32_t scoreboard_tokens = 0;

  // Memory.
  uint32_t address_bits = 0;
  bool has_int64_atomics = false;  // In global memory.
  uint32_t local_memory_bytes = 0;
  bool local_memory_needs_fence = false;  // Otherwise a barrier alone orders its accesses.
  uint32_t l3_partition = 0;  // Where local memory is carved out of L3, the control register's value that does so.
  uint32_t max_scratch_bytes_per_thread = 0;
  uint32_t cache_line_bytes = 0;
  uint64_t max_buffer_surface_bytes = 0;

  // Dispatch.
  uint32_t max_threads_per_group = 0;
  uint32_t max_work_group_size = 0;
  uint32_t max_binding_table_entries = 0;
  uint32_t barrier_id_mask = 0;  // The bits of r0.2 that a barrier message repeats.

  // Images.
  uint32_t max_samplers = 0;
  uint32_t max_image_2d_size = 0;
  uint32_t max_image_3d_size = 0;
  uint32_t max_image_array_size = 0;

  Workarounds workarounds;
};

extern const Generation kGen9;
extern const Generation kGen9Lp;  // Broxton and Gemini Lake: Gen9's encoding with stricter region rules.
extern const Generation kGen12Lp;

}  // namespace heddle::hw
