// What each generation of Intel GPU can do. Code asks for a capability by name where there is one; `id` serves the
// encodings, the layouts and the differences that only one place has to know.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace heddle::hw {

// The value is ten times the version, so that generations compare by age.
enum class GenerationId : uint8_t { kGen7 = 70, kGen75 = 75, kGen8 = 80, kGen9 = 90, kGen11 = 110, kGen12Lp = 120 };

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
  // Each register of a destination gets the same number of channels, and so does each half of a single one whose
  // source spans two.
  bool even_destinations = false;
  // An instruction that writes two registers runs as two halves of eight channels, and the second half reads the next
  // register of each source. Only a scalar, and packed words that become packed dwords, are exempt.
  bool halves_step_registers = false;
  // cmp with a null destination needs the Switch option, or its flag may be read too early.
  bool null_compare_switches = false;
  // cmp into a register has at most eight channels, for the same reason.
  bool narrow_compare = false;
  bool narrow_ternary = false;           // Three-source instructions have at most eight channels,
  bool narrow_bit_field_insert = false;  // and so do bfi1 and bfi2.
  // The second and fourth groups of eight channels use acc1 implicitly, which holds no dwords.
  bool accumulator_follows_channels = false;
  // Before it uses local memory, a thread must copy the high word of r0.0, which says where its group's is, to sr0.1.
  bool copies_local_memory_index = false;
};

// A value for a register of the render engine.
struct RegisterSetting {
  uint32_t offset;
  uint32_t value;
};

struct Generation {
  GenerationId id;
  std::string_view name;

  // Types and arithmetic.
  bool has_half = false;         // Otherwise f32to16 and f16to32 convert to and from words.
  bool has_mixed_float = false;  // Arithmetic mixes halves and floats, and math takes halves.
  bool has_float_denormals = false;
  bool has_double = false;  // With exact division and roots. Gen7's have neither, and go unused.
  bool has_int64 = false;
  bool has_dword_multiply = false;  // mul takes two 32-bit sources; otherwise its second has 16 bits.
  bool has_rotate = false;
  bool has_float_divide = false;      // math.fdiv and math.pow.
  bool has_bitwise_negation = false;  // Of the sources of logic. Otherwise that negation is arithmetic too.
  bool has_math_immediates = false;

  // Instructions.
  bool has_goto = false;
  bool goto_jumps_on_true = false;  // Otherwise, without branch control, the channels that fail the predicate jump.
  bool has_split_send = false;
  bool has_align1_ternary = false;  // Three-source instructions take strides, 16-bit types and immediates.
  bool has_accumulator_as_second_source = false;
  bool has_software_scoreboard = false;
  uint32_t scoreboard_tokens = 0;
  uint32_t address_subregisters = 0;  // The words of a0.

  // Memory.
  uint32_t address_bits = 0;
  bool needs_relocations = false;  // Too few for the host's pointers, so the kernel places the objects.
  uint32_t max_a64_lanes = 0;      // Of a message with 64-bit addresses. Zero if there are none.
  uint32_t max_scratch_block_registers = 0;
  uint8_t cached_policy = 0;       // What state says to have memory cached in L3 and the last-level cache.
  bool has_int64_atomics = false;  // In global memory.
  uint32_t local_memory_bytes = 0;
  bool local_memory_needs_fence = false;          // Otherwise a barrier alone orders its accesses.
  std::span<const RegisterSetting> l3_partition;  // What carves local memory out of L3, where it lies there.
  uint32_t max_scratch_bytes_per_thread = 0;
  uint32_t cache_line_bytes = 0;
  uint64_t max_buffer_surface_bytes = 0;

  // Dispatch.
  bool has_indirect_payload = false;  // The walker names the payloads. Otherwise MEDIA_CURBE_LOAD does.
  uint32_t max_threads_per_group = 0;
  uint32_t max_work_group_size = 0;
  uint32_t max_binding_table_entries = 0;
  uint32_t barrier_id_mask = 0;  // The bits of r0.2 that a barrier message repeats.

  // Images.
  bool has_level_zero_sampling = false;  // Sampler messages that imply level 0. Otherwise a load spells its level.
  bool has_headerless_typed = false;     // Typed messages need no header.
  bool has_channel_selects = false;      // A surface's state can rearrange what the sampler returns.
  bool has_layer_pitch = false;          // A surface's state says how far apart its layers are.
  uint32_t max_samplers = 0;
  uint32_t max_image_2d_size = 0;
  uint32_t max_image_3d_size = 0;
  uint32_t max_image_array_size = 0;

  Workarounds workarounds;
};

extern const Generation kGen7;
extern const Generation kGen7Lp;  // Bay Trail: a smaller L3.
extern const Generation kGen75;
extern const Generation kGen8;
extern const Generation kGen8Lp;  // Cherry Trail and Braswell: Gen8 with Gen9LP's arithmetic.
extern const Generation kGen9;
extern const Generation kGen9Lp;  // Broxton and Gemini Lake: Gen9's encoding with stricter region rules.
extern const Generation kGen11;
extern const Generation kGen12Lp;

}  // namespace heddle::hw
