// A random kernel, and the interpreter that says what it must compute. It shares no code with the compiler.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace heddle::fuzz {

inline constexpr uint32_t kVariables = 6;
inline constexpr uint32_t kArrayWords = 12;    // Of the private array.
inline constexpr uint32_t kInputWords = 4096;  // A power of two.
inline constexpr uint32_t kSlots = 4;          // Output words, and output bytes, of each work-item.
inline constexpr uint32_t kCounters = 8;

using Triple = std::array<uint32_t, 3>;

struct Launch {
  uint32_t dimensions = 1;
  Triple groups = {1, 1, 1};
  Triple local_size = {1, 1, 1};
  Triple offset = {0, 0, 0};
  std::array<uint32_t, 2> scalars = {};  // The arguments a0 and a1.
  uint32_t sub_group_size = 8;

  uint32_t GlobalSize(unsigned dimension) const { return groups[dimension] * local_size[dimension]; }
  uint32_t ItemsPerGroup() const { return local_size[0] * local_size[1] * local_size[2]; }
  uint32_t Items() const { return GlobalSize(0) * GlobalSize(1) * GlobalSize(2); }
};

// The kernel's buffers, in the order of its parameters.
struct Buffers {
  std::vector<uint32_t> input;
  std::vector<uint32_t> words;
  std::vector<uint8_t> bytes;
  std::vector<uint32_t> counters;
};

struct WorkItem {
  const Launch& launch;
  Buffers& buffers;
  std::vector<uint32_t>& shared;    // The group's local array.
  std::vector<uint32_t>& exchange;  // By local id: what each has offered to its sub-group.
  Triple global_id;
  Triple local_id;
  Triple group_id;
  uint32_t linear_id;  // In the grid, without the offset.
  uint32_t linear_local_id;

  std::vector<uint32_t> variables;  // The kVariables first, then loop counters.
  std::array<uint32_t, kArrayWords> array = {};
  size_t next = 0;
};

struct Operation {
  // Returns whether to go to `target`.
  std::function<bool(WorkItem&)> run;
  size_t target = 0;
  bool waits = false;  // For the rest of the group, afterwards.
};

struct RandomKernel {
  std::string source;  // Defines `k`.
  Launch launch;
  std::vector<Operation> operations;
  size_t variable_count = kVariables;
};

Buffers InitialBuffers(const Launch& launch, uint64_t seed);
void Interpret(const RandomKernel& kernel, Buffers& buffers);

}  // namespace heddle::fuzz
