// A linear scan over the lifetimes, in units of dwords so that scalars share registers.
//
// Vectors first take the registers in rotation: a register that was freed a moment ago may still be read by a message,
// and writing it would stall. If that fragments the file too much, they take the lowest that are free.
#include "isa_backend/gen/machine/allocate.h"

#include <algorithm>
#include <bitset>
#include <set>

#include "isa_backend/gen/machine/lifetimes.h"
#include "isa_backend/gen/machine/spill.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::machine {
namespace {

using hw::kRegisterBytes;

enum class Policy : uint8_t { kRotate, kPack, kPackAndEvict };

// Which dwords of each register are taken.
class RegisterFile {
 public:
  explicit RegisterFile(uint32_t registers) : taken_(registers) {}

  void Mark(const Variable& variable, bool is_taken) {
    for (uint32_t byte = *variable.address; byte < *variable.address + variable.bytes; byte += kRegisterBytes) {
      uint8_t& dwords = taken_[byte / kRegisterBytes];
      dwords = is_taken ? dwords | MaskAt(variable, byte) : dwords & ~MaskAt(variable, byte);
    }
  }

  // Beside other scalars if possible, and otherwise far from the vectors.
  std::optional<uint16_t> FindScalar(const Variable& variable) const {
    std::optional<uint16_t> in_empty_register;
    for (uint32_t index = taken_.size(); index-- > 0;) {
      if (taken_[index] == 0xff) continue;
      if (taken_[index] == 0) {
        in_empty_register = in_empty_register.value_or(index * kRegisterBytes);
        continue;
      }
      for (uint32_t byte = 0; byte < kRegisterBytes; byte += variable.alignment) {
        if ((taken_[index] & MaskAt(variable, byte)) == 0) return index * kRegisterBytes + byte;
      }
    }
    return in_empty_register;
  }

  std::optional<uint16_t> FindVector(const Variable& variable, uint32_t from) const {
    const uint32_t count = variable.bytes / kRegisterBytes;
    const uint32_t step = variable.alignment / kRegisterBytes;
    const uint32_t places = DivideRoundingUp<uint32_t>(taken_.size(), step);
    for (uint32_t tried = 0; tried < places; ++tried) {
      const uint32_t first = (DivideRoundingUp(from, step) + tried) % places * step;
      if (first + count <= taken_.size() && std::count(&taken_[first], &taken_[first] + count, 0) == count) {
        return first * kRegisterBytes;
      }
    }
    return std::nullopt;
  }

 private:
  static uint8_t MaskAt(const Variable& variable, uint32_t byte) {
    return ((1u << std::min<uint32_t>(variable.bytes, kRegisterBytes) / 4) - 1) << byte % kRegisterBytes / 4;
  }

  std::vector<uint8_t> taken_;
};

class Scan {
 public:
  Scan(Program& program, const std::vector<Lifetime>& lifetimes, uint32_t registers, Policy policy)
      : variables_(program.variables), lifetimes_(lifetimes), file_(registers), policy_(policy) {}

  // Whether every variable now either has an address or is in evicted().
  bool Run() {
    std::vector<uint32_t> order;
    for (uint32_t index = 0; index < variables_.size(); ++index) {
      if (!variables_[index].is_input) variables_[index].address.reset();
      if (lifetimes_[index].IsUsed()) order.push_back(index);
    }
    // Of those that start together, the large ones are the hardest to place.
    std::ranges::sort(order, {},
                      [&](uint32_t index) { return std::pair(lifetimes_[index].start, -variables_[index].bytes); });
    return std::ranges::all_of(order, [&](uint32_t index) {
      while (!active_.empty() && active_.begin()->first < lifetimes_[index].start) Release(active_.begin()->second);
      return Place(index);
    });
  }

  const std::vector<uint32_t>& evicted() const { return evicted_; }

 private:
  void Release(uint32_t index) {
    file_.Mark(variables_[index], false);
    active_.erase({lifetimes_[index].end, index});
  }

  bool Place(uint32_t index) {
    Variable& variable = variables_[index];
    while (!variable.address) {
      variable.address =
          variable.bytes < kRegisterBytes ? file_.FindScalar(variable) : file_.FindVector(variable, cursor_);
      if (variable.address) break;
      const std::optional<uint32_t> victim = policy_ == Policy::kPackAndEvict ? CheapestToSpill(index) : std::nullopt;
      if (!victim) return false;
      evicted_.push_back(*victim);
      if (*victim == index) return true;
      Release(*victim);
    }
    if (policy_ == Policy::kRotate && variable.bytes >= kRegisterBytes)
      cursor_ = (*variable.address + variable.bytes) / kRegisterBytes;
    file_.Mark(variable, true);
    active_.emplace(lifetimes_[index].end, index);
    return true;
  }

  // The fewest messages for the most space and time.
  std::optional<uint32_t> CheapestToSpill(uint32_t newcomer) const {
    std::optional<uint32_t> cheapest;
    float lowest = 0;
    const auto consider = [&](uint32_t index) {
      const Variable& variable = variables_[index];
      const Lifetime& lifetime = lifetimes_[index];
      if (variable.is_input || !variable.may_spill) return;
      const float cost = lifetime.uses / (static_cast<float>(lifetime.end - lifetime.start + 1) * variable.bytes);
      if (cheapest && cost >= lowest) return;
      cheapest = index;
      lowest = cost;
    };
    for (const auto& [end, index] : active_) consider(index);
    consider(newcomer);
    return cheapest;
  }

  std::vector<Variable>& variables_;
  const std::vector<Lifetime>& lifetimes_;
  RegisterFile file_;
  Policy policy_;
  uint32_t cursor_ = 0;
  std::set<std::pair<uint32_t, uint32_t>> active_;  // The end of its life, and the variable.
  std::vector<uint32_t> evicted_;
};

}  // namespace

bool AllocateRegisters(Program& program, uint32_t registers) {
  const std::vector<Lifetime> lifetimes = FindLifetimes(program);
  return Scan(program, lifetimes, registers, Policy::kRotate).Run() ||
         Scan(program, lifetimes, registers, Policy::kPack).Run();
}

// Each round replaces long lifetimes by ones that last for an operation and cannot spill again, so this ends.
absl::Status AllocateWithSpills(Program& program, uint32_t registers) {
  while (true) {
    const std::vector<Lifetime> lifetimes = FindLifetimes(program);
    Scan scan(program, lifetimes, registers, Policy::kPackAndEvict);
    const bool is_complete = scan.Run();
    if (scan.evicted().empty()) {
      return is_complete ? absl::OkStatus()
                         : absl::ResourceExhaustedError("one operation needs more registers than there are");
    }
    RETURN_IF_ERROR(Spill(program, scan.evicted(), lifetimes));
  }
}

uint32_t CountRegisters(const Program& program) {
  std::bitset<hw::kRegisterCount> used;
  for (const Variable& variable : program.variables) {
    for (uint32_t byte = 0; variable.address && byte < variable.bytes; byte += kRegisterBytes) {
      used.set((*variable.address + byte) / kRegisterBytes);
    }
  }
  return used.count();
}

}  // namespace heddle::gen::machine
