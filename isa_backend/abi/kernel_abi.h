#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

using Extent = std::array<uint64_t, 3>;

constexpr uint64_t Volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

// On every target a kernel receives one block of bytes: this header, then each argument at its offset.
// Unused dimensions have size 1 and offset 0.
struct LaunchHeader {
  Extent global_offset = {0, 0, 0};
  Extent global_size = {1, 1, 1};
  Extent num_groups = {1, 1, 1};
  std::array<uint32_t, 3> local_size = {1, 1, 1};
  uint32_t work_dim = 1;
  uint64_t printf_buffer = 0;  // A device address.
};

// Argument blocks, buffers and local allocations all start at a multiple of the size of long16.
inline constexpr uint32_t kMaxTypeAlignment = 128;

enum class ArgumentKind : uint8_t {
  kValue,     // The block holds its bytes.
  kGlobal,    // The block holds a 64-bit device address.
  kConstant,  // Likewise.
  kLocal,     // The block holds a 32-bit offset into the group's local memory, past KernelAbi::local_bytes.
  kImage,     // The block holds an ImageDescriptor (image.h).
  kSampler,   // The block holds its 32 bits.
};

enum class ImageType : uint8_t { k1d, k1dBuffer, k1dArray, k2d, k2dArray, k3d };
enum class ImageAccess : uint8_t { kRead, kWrite, kReadWrite };

struct KernelArgument {
  ArgumentKind kind = ArgumentKind::kValue;
  uint32_t offset = 0;      // In the argument block.
  uint32_t size = 0;        // Likewise.
  bool is_integer = false;  // A scalar integer, whose value a variant may assume.

  // For clGetKernelArgInfo.
  std::string name;
  std::string type_name;
  bool is_const = false;
  bool is_restrict = false;
  bool is_volatile = false;

  ImageType image_type = ImageType::k1d;
  ImageAccess image_access = ImageAccess::kRead;

  bool operator==(const KernelArgument&) const = default;
};

// How to call a kernel and what it needs, whichever variant of its code runs.
struct KernelAbi {
  std::string name;
  std::string attributes;  // CL_KERNEL_ATTRIBUTES.
  std::vector<KernelArgument> arguments;
  uint32_t argument_block_bytes = sizeof(LaunchHeader);

  std::optional<Extent> required_local_size;
  uint32_t required_sub_group_size = 0;  // Zero if the source names none.
  uint32_t sub_group_size = 0;           // What the kernel sees.

  uint64_t local_bytes = 0;    // Of __local variables, which start at offset 0.
  uint64_t private_bytes = 0;  // Of arrays and structs, per work-item, before optimisation.
  bool uses_printf = false;
  // False if the kernel cannot tell how work-items are grouped: no local or group ids or sizes, local memory,
  // barriers or sub-groups.
  bool observes_groups = true;
  bool uses_program_variables = false;     // See implicit_arguments.h.
  bool allows_non_uniform_groups = false;  // The local size need not divide the global size.

  bool operator==(const KernelAbi&) const = default;
};

}  // namespace heddle
