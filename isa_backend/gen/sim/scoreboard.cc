#include "isa_backend/gen/sim/scoreboard.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/sim/registers.h"

namespace heddle::gen::sim {
namespace {

bool Reads(const Accesses& accesses, const Footprint& bytes) {
  return std::ranges::any_of(accesses.sources, [&](const Footprint& source) { return source.Overlaps(bytes); });
}

bool Touches(const Accesses& accesses, const Footprint& bytes) {
  return Reads(accesses, bytes) || accesses.destination.Overlaps(bytes);
}

}  // namespace

RegisterSet Footprint::Registers() const {
  if (begin == end) return 0;
  const uint32_t first = begin / kRegisterBytes, last = (end - 1) / kRegisterBytes;
  return ((RegisterSet{2} << (last - first)) - 1) << first;
}

bool Footprint::Overlaps(const Footprint& other) const {
  if (other.begin < begin) return other.Overlaps(*this);
  if (other.begin >= end || other.begin == other.end) return false;
  return end - begin > 64 || (bytes >> (other.begin - begin) & other.bytes) != 0;
}

Accesses::Accesses(const std::array<Footprint, 3>& read, Footprint written)
    : sources(read),
      destination(written),
      read_registers(read[0].Registers() | read[1].Registers() | read[2].Registers()),
      written_registers(written.Registers()) {}

void ScoreboardChecker::Reset(bool follows_pipeline) {
  follows_pipeline_ = follows_pipeline;
  DrainPipeline();
  WaitForTokens(~0U, Scoreboard::Use::kWaitDestination);
}

void ScoreboardChecker::WaitForTokens(uint32_t tokens, Scoreboard::Use use) {
  if (((reading_tokens_ | writing_tokens_) & tokens) == 0) return;
  uint32_t have_read = tokens;
  ForEachChannel(tokens & reading_tokens_, [&](uint32_t token) { have_read |= ahead_[token]; });
  reading_tokens_ &= ~have_read;
  ForEachChannel(reading_tokens_, [&](uint32_t token) { ahead_[token] &= reading_tokens_; });
  // Taking a token waits until its last owner is done.
  if (use != Scoreboard::Use::kWaitSource) writing_tokens_ &= ~tokens;
  being_read_ = being_written_ = 0;
  ForEachChannel(reading_tokens_, [&](uint32_t token) { being_read_ |= owners_[token].read_registers; });
  ForEachChannel(writing_tokens_, [&](uint32_t token) { being_written_ |= owners_[token].written_registers; });
}

void ScoreboardChecker::Issue(const Scoreboard& scoreboard, Pipe pipe) {
  const uint32_t distance = scoreboard.distance != 0 ? scoreboard.distance : kPipelineDepth + 1;
  if (issued_ - completed_ >= distance) completed_ = issued_ - distance + 1;
  if (scoreboard.use != Scoreboard::Use::kNone) WaitForTokens(1U << scoreboard.token, scoreboard.use);
  if (pipe == Pipe::kInOrder) {
    if (!follows_pipeline_) return;
    Accesses& slot = pipeline_[issued_++ % kSlots];
    slot.read_registers = slot.written_registers = 0;
  } else if (scoreboard.use == Scoreboard::Use::kSet) {
    owners_[scoreboard.token] = {};
    pipes_[scoreboard.token] = pipe;
    ahead_[scoreboard.token] = 0;
    ForEachChannel(reading_tokens_,
                   [&](uint32_t token) { ahead_[scoreboard.token] |= (pipes_[token] == pipe) << token; });
    reading_tokens_ |= 1U << scoreboard.token;
  }
}

std::optional<std::string> ScoreboardChecker::FindTokenHazard(const Accesses& accesses, Pipe pipe) const {
  for (uint32_t token = 0; token < kSlots; ++token) {
    if (writing_tokens_ >> token & 1 && Touches(accesses, owners_[token].destination)) {
      return absl::StrFormat("missing scoreboard wait: needs $%d.dst", token);
    }
    if (reading_tokens_ >> token & 1 && pipes_[token] != pipe && Reads(owners_[token], accesses.destination)) {
      return absl::StrFormat("missing scoreboard wait: needs $%d.src", token);
    }
  }
  return std::nullopt;
}

// The in-order pipeline reads and writes in order, so within it only a read can come too early.
std::optional<std::string> ScoreboardChecker::FindPipelineHazard(const Accesses& accesses, Pipe pipe) const {
  const bool in_order = pipe == Pipe::kInOrder;
  const uint64_t before = issued_ - in_order;
  for (uint64_t number = before; number-- > completed_;) {
    const Accesses& earlier = pipeline_[number % kSlots];
    const bool read_early =
        (earlier.written_registers & accesses.read_registers) != 0 && Reads(accesses, earlier.destination);
    const bool written_early =
        !in_order && ((earlier.read_registers | earlier.written_registers) & accesses.written_registers) != 0 &&
        Touches(earlier, accesses.destination);
    if (read_early || written_early) {
      return absl::StrFormat("missing scoreboard wait: needs @%d",
                             std::min<uint64_t>(before - number, Scoreboard::kMaxDistance));
    }
  }
  return std::nullopt;
}

std::optional<std::string> ScoreboardChecker::Access(const Accesses& accesses, const Scoreboard& scoreboard,
                                                     Pipe pipe) {
  if (MayMeetToken(accesses)) {
    if (auto hazard = FindTokenHazard(accesses, pipe)) return hazard;
  }
  if (auto hazard = FindPipelineHazard(accesses, pipe)) return hazard;

  if (pipe == Pipe::kInOrder) {
    pipeline_[(issued_ - 1) % kSlots] = accesses;
  } else if (scoreboard.use == Scoreboard::Use::kSet) {
    owners_[scoreboard.token] = accesses;
    writing_tokens_ |= 1U << scoreboard.token;
    being_read_ |= accesses.read_registers;
    being_written_ |= accesses.written_registers;
  }
  return std::nullopt;
}

}  // namespace heddle::gen::sim
