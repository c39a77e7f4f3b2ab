// Arithmetic instructions. Sources are gathered and converted to one type of lane, the operation runs on whole arrays,
// and its results are converted and scattered. Each stage is chosen once, and left out where it would change nothing.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "isa_backend/gen/isa/opcodes.h"
#include "isa_backend/gen/sim/action.h"
#include "isa_backend/gen/sim/conversions.h"
#include "isa_backend/gen/sim/operand_access.h"
#include "isa_backend/gen/sim/operations.h"
#include "platform/base/status_macros.h"
#include "platform/os/float_environment.h"

namespace heddle::gen::sim {
namespace {

// Room for the channels of any operand.
using Elements = std::array<uint64_t, kMaxChannels>;

struct Denormals {
  uint32_t keep_bit = 0;  // In cr0.
  double smallest_normal = 0;
};

Denormals DenormalsOf(const hw::Generation& generation, Type type) {
  constexpr uint32_t kReservedBit = 1 << 1;
  if (!generation.has_float_denormals) return type == Type::kF ? Denormals{kReservedBit, 0x1p-126} : Denormals{};
  if (type == Type::kHF) return {kKeepHalfDenormals, 0x1p-14};
  if (type == Type::kF) return {kKeepFloatDenormals, 0x1p-126};
  return type == Type::kDF ? Denormals{kKeepDoubleDenormals, 0x1p-1022} : Denormals{};
}

template <typename Lane>
const Lane* FlushDenormals(Thread& thread, Denormals denormals, const Lane* values, Lane* buffer, uint32_t count) {
  if constexpr (std::floating_point<Lane>) {
    if ((denormals.keep_bit & ~thread.registers.Get<uint32_t>(kControlAt)) == 0) return values;
    ForAllChannels(count, [=](size_t i) {
      buffer[i] = std::abs(values[i]) < denormals.smallest_normal ? std::copysign(Lane{0}, values[i]) : values[i];
    });
    return buffer;
  }
  return values;
}

// Sign, three bits of exponent and four of mantissa, with no denormals.
float RestrictedFloat(uint32_t bits) {
  const uint32_t magnitude = bits & 0x7f;
  return std::bit_cast<float>((bits & 0x80) << 24 | (magnitude == 0 ? 0 : (magnitude + (124 << 4)) << 19));
}

// The elements of an integer vector line up with the destination's words, so dwords get every other one.
Elements ExpandImmediate(const Operand& operand, const Operand& destination) {
  const uint32_t step = std::max(SizeOf(destination.type) * destination.region.horizontal / 2, 1U);
  Elements elements = {};
  const uint32_t size = SizeOf(operand.type);
  for (uint32_t i = 0; i < kMaxChannels; ++i) {
    uint64_t bits = operand.immediate;
    if (operand.type == Type::kVF) bits = std::bit_cast<uint32_t>(RestrictedFloat(bits >> i % 4 * 8));
    if (operand.type == Type::kUV || operand.type == Type::kV) bits = bits >> i * step % 8 * 4 & 0xf;
    if (operand.type == Type::kV) bits = (bits ^ 8) - 8;
    std::memcpy(reinterpret_cast<std::byte*>(elements.data()) + i * size, &bits, size);
  }
  return elements;
}

template <typename Lane>
class Source {
 public:
  static absl::StatusOr<Source> Create(const hw::Generation& generation, const Operand& operand,
                                       const Instruction& instruction) {
    Source source(generation, operand, instruction);
    if (operand.file != File::kImmediate) {
      ASSIGN_OR_RETURN(source.access_, OperandAccess::ForSource(operand, source.count_));
      return source;
    }
    const Elements elements = ExpandImmediate(operand, instruction.destination);
    source.constant_.resize(std::max(source.count_, 8U));
    if (source.convert_) {
      source.convert_(elements.data(), source.constant_.data(), source.count_);
    } else {
      std::memcpy(source.constant_.data(), elements.data(), std::span(source.constant_).size_bytes());
    }
    return source;
  }

  Source(const hw::Generation& generation, OperandAccess wide_accumulator, const Instruction& instruction)
      : Source(generation, {.type = Type::kQ}, instruction) {
    access_ = wide_accumulator;
  }

  const Lane* Read(Thread& thread, uint32_t channels, Lane* buffer) const {
    const Lane* values = constant_.data();
    if (access_ && convert_) {
      Elements elements;
      convert_(access_->Read(thread, channels, elements.data()), buffer, count_);
      values = buffer;
    } else if (access_) {
      values = static_cast<const Lane*>(access_->Read(thread, channels, buffer));
    }
    values = FlushDenormals(thread, denormals_, values, buffer, count_);
    return absolute_ || negate_ ? Modify(values, buffer) : values;
  }

  Footprint FootprintOf(Thread* thread, uint32_t channels) const {
    return access_ ? access_->FootprintOf(thread, channels) : Footprint();
  }

 private:
  Source(const hw::Generation& generation, const Operand& operand, const Instruction& instruction)
      : count_(instruction.execution_size),
        absolute_(operand.absolute && (IsFloat(operand.type) || IsSignedInteger(operand.type))),
        negate_(operand.negate),
        bitwise_(generation.has_bitwise_negation && Describe(instruction.opcode).Has(kLogic)),
        convert_(ConverterFrom<Lane>(operand.type)),
        denormals_(DenormalsOf(generation, operand.type)) {}

  const Lane* Modify(const Lane* values, Lane* buffer) const {
    const bool absolute = absolute_, negate = negate_, bitwise = bitwise_;
    ForAllChannels(count_, [=](size_t i) {
      Lane value = values[i];
      if constexpr (std::floating_point<Lane>) {
        if (absolute) value = std::abs(value);
        buffer[i] = negate ? -value : value;
      } else {
        if (absolute && value < 0) value = -value;
        buffer[i] = negate ? ~value + !bitwise : value;
      }
    });
    return buffer;
  }

  uint32_t count_;
  bool absolute_;
  bool negate_;
  bool bitwise_;
  Converter convert_;
  Denormals denormals_;
  std::optional<OperandAccess> access_;
  std::vector<Lane> constant_;
};

// A place that results go to.
struct Output {
  OperandAccess access;
  Converter convert;
};

template <typename Lane>
class Arithmetic final : public Action {
 public:
  static ActionOr Create(const hw::Generation& generation, const Instruction& instruction) {
    auto action = std::make_unique<Arithmetic>(generation, instruction, SemanticsOf<Lane>(generation, instruction));
    if (!action->semantics_.result && !action->semantics_.flag) {
      return absl::UnimplementedError("the opcode is not modelled for these types");
    }
    RETURN_IF_ERROR(action->AddSources(generation));
    RETURN_IF_ERROR(action->AddOutputs());
    return action;
  }

  Arithmetic(const hw::Generation& generation, const Instruction& instruction, Semantics<Lane> semantics)
      : semantics_(semantics),
        convert_(ConverterTo<Lane>(instruction.destination.type, instruction.saturate)),
        denormals_(DenormalsOf(generation, instruction.destination.type)),
        instruction_(instruction) {
    // With sel and csel the condition chooses a source, and leaves the flag alone.
    if (!semantics.flag && instruction.opcode != Opcode::kSel && instruction.opcode != Opcode::kCsel) {
      test_result_ = ComparerOf(instruction.destination.type, instruction.condition);
    }
  }

  void Run(Thread& thread, Channels channels) const override {
    const uint32_t selected = channels.enabled;
    if (selected == 0) return;
    const uint32_t count = instruction_.execution_size;
    Lane buffers[3][kMaxChannels], results[kMaxChannels], for_accumulator[kMaxChannels];
    Inputs<Lane> inputs = {.count = count, .predicate = channels.predicate, .instruction = &instruction_};
    for (size_t i = 0; i < sources_.size(); ++i) inputs.sources[i] = sources_[i].Read(thread, selected, buffers[i]);

    // Inputs may be the registers themselves, so all is computed before anything is written.
    uint32_t flag = semantics_.flag ? semantics_.flag(inputs) : 0;
    if (semantics_.accumulator) semantics_.accumulator(inputs, for_accumulator);
    Elements converted;
    const void* elements = converted.data();
    if (semantics_.result) {
      semantics_.result(inputs, results);
      FlushDenormals(thread, denormals_, results, results, count);
      elements = Convert(convert_, results, converted);
    } else if (destination_) {
      SpreadFlag(flag, converted);
    }
    static constexpr Elements kZeros = {};
    if (test_result_) flag = test_result_(elements, kZeros.data(), count);

    if (destination_) destination_->Write(thread, selected, elements);
    for (const Output& output : accumulators_) {
      const Lane* values = semantics_.accumulator ? for_accumulator : results;
      output.access.Write(thread, selected, Convert(output.convert, values, converted));
    }
    if (semantics_.flag || test_result_) WriteFlag(thread, selected, flag);
  }

  Accesses AccessesOf(Thread* thread, uint32_t channels) const override {
    std::array<Footprint, 3> read;
    for (size_t i = 0; i < sources_.size(); ++i) read[i] = sources_[i].FootprintOf(thread, channels);
    return {read, destination_ ? destination_->FootprintOf(thread, channels) : Footprint()};
  }

 private:
  // The accumulator that an instruction uses without naming it lies as the destination does in its register.
  Operand ImplicitAccumulator() const {
    const Operand& destination = instruction_.destination;
    const uint8_t stride = destination.region.horizontal;
    return {
        .file = File::kAccumulator, .type = destination.type, .byte = destination.byte, .region = {stride, 1, stride}};
  }

  absl::StatusOr<OperandAccess> Widened(const Operand& accumulator) const {
    const uint32_t first = (accumulator.number * kRegisterBytes + accumulator.byte) / SizeOf(accumulator.type);
    return OperandAccess::ForWideAccumulator(first, accumulator.region.horizontal, instruction_.execution_size);
  }

  absl::Status AddSource(const hw::Generation& generation, const Operand& operand) {
    ASSIGN_OR_RETURN(Source<Lane> source, Source<Lane>::Create(generation, operand, instruction_));
    sources_.push_back(std::move(source));
    return absl::OkStatus();
  }

  absl::Status AddSources(const hw::Generation& generation) {
    for (const Operand& operand : SourcesOf(instruction_)) {
      RETURN_IF_ERROR(AddSource(generation, operand));
    }
    if (instruction_.opcode != Opcode::kMac && instruction_.opcode != Opcode::kMach) return absl::OkStatus();
    if (std::floating_point<Lane>) return AddSource(generation, ImplicitAccumulator());
    ASSIGN_OR_RETURN(OperandAccess wide, Widened(ImplicitAccumulator()));
    sources_.emplace_back(generation, wide, instruction_);
    return absl::OkStatus();
  }

  absl::Status AddOutputs() {
    const Operand& destination = instruction_.destination;
    if (destination.file != File::kNull) {
      ASSIGN_OR_RETURN(destination_, OperandAccess::ForDestination(destination, instruction_.execution_size));
    }
    const bool named = destination.file == File::kAccumulator;
    if (!semantics_.result || !(named || instruction_.write_accumulator)) return absl::OkStatus();
    const Operand accumulator = named ? destination : ImplicitAccumulator();
    if (!named) {
      ASSIGN_OR_RETURN(OperandAccess access, OperandAccess::ForDestination(accumulator, instruction_.execution_size));
      accumulators_.push_back({access, convert_});
    }
    if (!IsFloat(accumulator.type)) {
      ASSIGN_OR_RETURN(OperandAccess access, Widened(accumulator));
      accumulators_.push_back({access, ConverterTo<Lane>(Type::kQ, /*saturate=*/false)});
    }
    return absl::OkStatus();
  }

  const void* Convert(Converter convert, const Lane* values, Elements& buffer) const {
    if (convert == nullptr) return values;
    convert(values, buffer.data(), instruction_.execution_size);
    return buffer.data();
  }

  // A comparison's result is all ones or all zeros, whatever its type.
  void SpreadFlag(uint32_t flag, Elements& elements) const {
    const uint32_t size = SizeOf(instruction_.destination.type);
    for (uint32_t i = 0; i < instruction_.execution_size; ++i) {
      const uint64_t bits = flag >> i & 1 ? ~uint64_t{0} : 0;
      std::memcpy(reinterpret_cast<std::byte*>(elements.data()) + i * size, &bits, sizeof(bits));
    }
  }

  void WriteFlag(Thread& thread, uint32_t channels, uint32_t bits) const {
    const uint32_t first = instruction_.flag * 16 + instruction_.channel_offset;
    uint64_t& flags = thread.registers.Flags();
    flags = (flags & ~(uint64_t{channels} << first)) | uint64_t{bits & channels} << first;
  }

  Semantics<Lane> semantics_;
  Converter convert_;
  Denormals denormals_;
  Comparer test_result_ = nullptr;
  std::vector<Source<Lane>> sources_;
  std::vector<Output> accumulators_;
  std::optional<OperandAccess> destination_;
  Instruction instruction_;
};

// Moves and selections within one float type copy the bits, whatever the denormal mode.
Instruction WithRawCopiesAsIntegers(Instruction instruction) {
  const Type type = instruction.destination.type;
  const std::span sources = std::span(instruction.sources).first(SourceCount(instruction));
  const bool copies = (instruction.opcode == Opcode::kMov || instruction.opcode == Opcode::kSel) && IsFloat(type) &&
                      instruction.condition == Condition::kNone && !instruction.saturate &&
                      std::ranges::all_of(sources, [&](const Operand& s) { return s.type == type && !IsModified(s); });
  if (copies) {
    instruction.destination.type = type == Type::kHF ? Type::kUW : type == Type::kF ? Type::kUD : Type::kUQ;
    for (Operand& source : sources) source.type = instruction.destination.type;
  }
  return instruction;
}

// f32to16 and f16to32 are moves of halves that ignore the rounding mode.
class HalfConversion final : public Action {
 public:
  static ActionOr Create(const hw::Generation& generation, Instruction instruction) {
    (instruction.opcode == Opcode::kF32To16 ? instruction.destination : instruction.sources[0]).type = Type::kHF;
    instruction.opcode = Opcode::kMov;
    auto action = std::make_unique<HalfConversion>();
    ASSIGN_OR_RETURN(action->move_, CompileArithmetic(generation, instruction));
    return action;
  }

  void Run(Thread& thread, Channels channels) const override {
    const os::DefaultVectorEnvironment environment;
    move_->Run(thread, channels);
  }

 private:
  std::unique_ptr<Action> move_;
};

// Picks the narrowest lane that gives the hardware's result.
ActionOr CompileForIntegers(const hw::Generation& generation, const Instruction& instruction) {
  using enum Opcode;
  const std::span sources = SourcesOf(instruction);
  const auto is_one_of = [&](auto... opcodes) { return ((instruction.opcode == opcodes) || ...); };
  const Operand& destination = instruction.destination;
  const bool wide_source = std::ranges::any_of(sources, [](const Operand& s) { return SizeOf(s.type) == 8; });
  const bool wide_destination = SizeOf(destination.type) == 8;

  const bool low_bits_suffice = !instruction.saturate && !IsFloat(destination.type) && !instruction.write_accumulator &&
                                destination.file != File::kAccumulator &&
                                !is_one_of(kCmp, kCsel, kAsr, kAvg, kMath, kMac, kMach) &&
                                !(is_one_of(kSel) && instruction.condition != Condition::kNone);
  if (wide_source && !low_bits_suffice) return Arithmetic<Int128>::Create(generation, instruction);

  const bool stays_in_range =
      is_one_of(kMov, kSel, kCmp, kCsel, kAsr) &&
      std::ranges::none_of(sources, [](const Operand& s) { return s.type == Type::kUD || IsModified(s); });
  if (!wide_source && !wide_destination && (low_bits_suffice || stays_in_range)) {
    return Arithmetic<int32_t>::Create(generation, instruction);
  }
  return Arithmetic<int64_t>::Create(generation, instruction);
}

}  // namespace

ActionOr CompileArithmetic(const hw::Generation& generation, const Instruction& original) {
  if (original.opcode == Opcode::kF32To16 || original.opcode == Opcode::kF16To32)
    return HalfConversion::Create(generation, original);
  const Instruction instruction = WithRawCopiesAsIntegers(original);
  const std::span sources = SourcesOf(instruction);
  const bool tests = instruction.opcode == Opcode::kCmp || instruction.opcode == Opcode::kCsel ||
                     (instruction.condition != Condition::kNone && instruction.math == MathFunction::kNone);
  if (tests && !ComparerOf<float>(instruction.condition)) {
    return absl::UnimplementedError("the conditional modifier is not modelled");
  }

  const auto count = [&](auto test) {
    return static_cast<size_t>(std::ranges::count_if(sources, test, &Operand::type));
  };
  if (count(IsFloat) == 0) return CompileForIntegers(generation, instruction);
  // Halves are computed in doubles, so that a multiply-add rounds once.
  if (count([](Type type) { return type == Type::kDF; }) > 0 ||
      count([](Type type) { return type == Type::kHF; }) == sources.size()) {
    return Arithmetic<double>::Create(generation, instruction);
  }
  return Arithmetic<float>::Create(generation, instruction);
}

}  // namespace heddle::gen::sim
