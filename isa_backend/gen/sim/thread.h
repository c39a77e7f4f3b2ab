#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "isa_backend/gen/sim/registers.h"
#include "isa_backend/gen/sim/scoreboard.h"

namespace heddle::gen::sim {

class Kernel;
struct SharedFunctions;

// Each channel has an instruction pointer of its own. These are the channels whose pointer is not the thread's: they
// come back on when the thread gets to where they wait.
class ParkedChannels {
 public:
  void Clear() { count_ = 0; }

  void Park(uint32_t channels, uint32_t step) {
    if (channels != 0) {
      const uint32_t waiting = Release(step);
      places_[count_++] = {step, channels | waiting};
    }
  }

  uint32_t Release(uint32_t step) {
    for (uint32_t i = 0; i < count_; ++i) {
      if (places_[i].step != step) continue;
      const uint32_t channels = places_[i].channels;
      places_[i] = places_[--count_];
      return channels;
    }
    return 0;
  }

 private:
  struct Place {
    uint32_t step;
    uint32_t channels;
  };

  std::array<Place, kMaxChannels> places_;
  uint32_t count_ = 0;
};

// One hardware thread of an EU.
struct Thread {
  enum class State : uint8_t { kRunning, kAtBarrier, kEnded, kFailed };

  // Keeps the first reason.
  void Fail(std::string reason) {
    if (state != State::kFailed) failure = std::move(reason);
    state = State::kFailed;
  }

  Registers registers;
  State state = State::kEnded;
  uint32_t current = 0;  // Indices of the kernel's steps.
  uint32_t next = 0;
  uint32_t active = 0;
  uint32_t in_call = 0;  // The channels that have yet to return from the innermost call.
  ParkedChannels parked;

  bool signalled_barrier = false;
  uint32_t barriers_passed = 0;  // Completed, and not yet waited for.

  uint64_t instructions = 0;
  uint64_t cycles = 0;
  std::string failure;

  const Kernel* kernel = nullptr;
  SharedFunctions* shared = nullptr;
  ScoreboardChecker scoreboard;
};

}  // namespace heddle::gen::sim
