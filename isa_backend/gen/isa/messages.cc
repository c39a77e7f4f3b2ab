#include "isa_backend/gen/isa/messages.h"

#include <algorithm>
#include <bit>
#include <initializer_list>

#include "absl/strings/str_format.h"
#include "gpu_hw/generation.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::gen {
namespace {

using enum Operation;
using enum SharedFunction;
using enum hw::GenerationId;

// The bits of a descriptor that tell one message from another.
struct Form {
  Operation operation;
  bool write;
  bool a64;
  SharedFunction function;
  uint32_t bits;
  uint32_t mask;
  hw::GenerationId since = kGen7;
  hw::GenerationId until = kGen12Lp;
  bool has_level = false;

  bool IsIn(const hw::Generation& generation) const {
    if (function == kDataPort1 && generation.id == kGen7) return false;
    return since <= generation.id && generation.id <= until && (!a64 || generation.max_a64_lanes > 0);
  }
};

constexpr uint32_t kTypeMask = 0x1f << 14;
constexpr uint32_t kSamplerMask = 0x1f << 12 | 3 << 29;  // The type, and 16-bit parameters and results.
constexpr bool kRead = false, kWrite = true, kA32 = false, kA64 = true;

// The first form that fits is the one that a request gets.
constexpr Form kForms[] = {
    {kUntyped, kRead, kA32, kDataPort0, 0x05 << 14, kTypeMask, kGen7, kGen7},
    {kUntyped, kWrite, kA32, kDataPort0, 0x0d << 14, kTypeMask, kGen7, kGen7},
    {kAtomic, kWrite, kA32, kDataPort0, 0x06 << 14, kTypeMask, kGen7, kGen7},
    {kTyped, kRead, kA32, kRenderCache, 0x05 << 14, kTypeMask, kGen7, kGen7},
    {kTyped, kWrite, kA32, kRenderCache, 0x0d << 14, kTypeMask, kGen7, kGen7},
    {kMediaBlock, kRead, kA32, kRenderCache, 0x04 << 14, kTypeMask | 7 << 8, kGen7, kGen7},
    {kMediaBlock, kWrite, kA32, kRenderCache, 0x0a << 14, kTypeMask | 7 << 8, kGen7, kGen7},
    {kImageFence, kRead, kA32, kRenderCache, 0x07 << 14, kTypeMask, kGen7, kGen7},
    {kBarrier, kRead, kA32, kGateway, 1 << 15 | 4, 7, kGen7, kGen75},
    {kUntyped, kRead, kA32, kDataPort1, 0x01 << 14, kTypeMask},
    {kUntyped, kWrite, kA32, kDataPort1, 0x09 << 14, kTypeMask},
    {kUntyped, kRead, kA64, kDataPort1, 0x11 << 14, kTypeMask},
    {kUntyped, kWrite, kA64, kDataPort1, 0x19 << 14, kTypeMask},
    {kScatteredBytes, kRead, kA32, kDataPort0, 0x04 << 14, kTypeMask},
    {kScatteredBytes, kWrite, kA32, kDataPort0, 0x0c << 14, kTypeMask},
    {kScatteredBytes, kRead, kA64, kDataPort1, 0x10 << 14, kTypeMask | 3 << 8},
    {kScatteredBytes, kWrite, kA64, kDataPort1, 0x1a << 14, kTypeMask | 3 << 8},
    {kScattered, kRead, kA32, kDataPort0, 0x03 << 14, kTypeMask},
    {kScattered, kWrite, kA32, kDataPort0, 0x0b << 14, kTypeMask},
    {kScattered, kRead, kA64, kDataPort1, 0x10 << 14, kTypeMask},
    {kScattered, kWrite, kA64, kDataPort1, 0x1a << 14, kTypeMask},
    {kAtomic, kWrite, kA32, kDataPort1, 0x02 << 14, kTypeMask},
    {kAtomic, kWrite, kA64, kDataPort1, 0x12 << 14, kTypeMask},
    {kBlock, kRead, kA32, kDataPort0, 0x00 << 14, kTypeMask},
    {kBlock, kWrite, kA32, kDataPort0, 0x08 << 14, kTypeMask},
    {kBlock, kRead, kA64, kDataPort1, 0x14 << 14, kTypeMask | 3 << 11},
    {kBlock, kWrite, kA64, kDataPort1, 0x15 << 14, kTypeMask | 3 << 11},
    {kUnalignedBlock, kRead, kA32, kDataPort0, 0x01 << 14, kTypeMask},
    {kUnalignedBlock, kRead, kA64, kDataPort1, 0x14 << 14 | 1 << 11, kTypeMask | 3 << 11},
    {kScratchBlock, kRead, kA32, kDataPort0, 2 << 17 | 1 << 16, 3 << 17},
    {kScratchBlock, kWrite, kA32, kDataPort0, 3 << 17 | 1 << 16, 3 << 17},
    {kTyped, kRead, kA32, kDataPort1, 0x05 << 14, kTypeMask},
    {kTyped, kWrite, kA32, kDataPort1, 0x0d << 14, kTypeMask},
    {kMediaBlock, kRead, kA32, kDataPort1, 0x04 << 14, kTypeMask | 7 << 8},
    {kMediaBlock, kWrite, kA32, kDataPort1, 0x0a << 14, kTypeMask | 7 << 8},
    {kFence, kRead, kA32, kDataPort0, 0x07 << 14, kTypeMask},
    {kSample, kRead, kA32, kSampler, 24 << 12, kSamplerMask, kGen9},
    {kSample, kRead, kA32, kSampler, 0 << 12, kSamplerMask},  // Derives a level, but images have only one.
    {kSample, kRead, kA32, kSampler, 2 << 12, kSamplerMask, kGen7, kGen12Lp, true},
    {kLoad, kRead, kA32, kSampler, 26 << 12, kSamplerMask, kGen9},
    {kLoad, kRead, kA32, kSampler, 7 << 12, kSamplerMask, kGen7, kGen12Lp, true},
    {kBarrier, kRead, kA32, kGateway, 4, 7},
    {kEndOfThread, kRead, kA32, kThreadSpawner, 1 << 4, 3},
};

// A field's meanings, in the order of their encodings.
using Meanings = std::initializer_list<int>;
constexpr int kReserved = -1;

// The two directions of a layout. A field lies in the descriptor, or from bit 32 on in the extended one.
struct Reader {
  template <typename Member>
  void Number(Member& member, int low, int count) const {
    member = static_cast<Member>(bits >> low & ((1U << count) - 1));
  }
  template <typename Member>
  void Choice(Member& member, int low, Meanings meanings) {
    size_t index = 0;
    Number(index, low, std::bit_width(meanings.size() - 1));
    const int meaning = index < meanings.size() ? meanings.begin()[index] : kReserved;
    valid &= meaning != kReserved;
    member = static_cast<Member>(meaning);
  }

  uint64_t bits;
  bool valid = true;
};

struct Writer {
  void Number(auto member, int low, int count) {
    valid &= static_cast<uint64_t>(member) >> count == 0;
    bits |= static_cast<uint64_t>(member) << low;
  }
  void Choice(auto member, int low, Meanings meanings) {
    const int* found = std::ranges::find(meanings, static_cast<int>(member));
    valid &= found != meanings.end();
    bits |= static_cast<uint64_t>(found - meanings.begin()) << low;
  }

  uint64_t bits;
  bool valid = true;
};

void LayOut(const hw::Generation& generation, Request& request, auto& field) {
  field.Number(request.header, 19, 1);
  field.Number(request.response_registers, 20, 5);
  field.Number(request.first_payload_registers, 25, 4);
  field.Number(request.second_payload_registers, 32 + 6, 5);
  switch (request.operation) {
    case kUntyped:
      field.Number(request.disabled_components, 8, 4);
      field.Choice(request.lanes, 12, {kReserved, 16, 8});
      break;
    case kScatteredBytes:
      field.Choice(request.lanes, request.a64 ? 12 : 8, {8, 16});
      field.Choice(request.elements, 10, {1, 2, 4, request.a64 ? 8 : kReserved});
      break;
    case kScattered:
      if (!request.a64) {
        field.Choice(request.lanes, 8, {kReserved, kReserved, 8, 16});
        break;
      }
      field.Choice(request.element_bytes, 8, {kReserved, 4, 8});
      field.Choice(request.elements, 10, {1, 2, 4, 8});
      field.Choice(request.lanes, 12, {8, 16});
      break;
    case kAtomic:
      field.Number(request.atomic, 8, 4);
      field.valid &= request.atomic >= AtomicOperation::kAnd;
      request.a64 ? field.Choice(request.element_bytes, 12, {4, 8}) : field.Choice(request.lanes, 12, {16, 8});
      field.Number(request.respond, 13, 1);
      break;
    case kBlock:
    case kUnalignedBlock:
      field.Choice(request.block_bytes, 8, {16, kReserved, 32, 64, 128});
      break;
    case kScratchBlock:
      field.Number(request.scratch_register, 0, 12);
      field.Choice(
          request.block_bytes, 12,
          generation.max_scratch_block_registers < 8 ? Meanings{32, 64, kReserved, 128} : Meanings{32, 64, 128, 256});
      return;
    case kTyped:
      field.Number(request.disabled_components, 8, 4);
      generation.id == kGen7 ? field.Number(request.upper_lanes, 13, 1)
                             : field.Choice(request.upper_lanes, 12, {kReserved, false, true});
      break;
    case kMediaBlock:
      break;
    case kFence:
    case kImageFence:
      field.Number(request.respond, 13, 1);
      break;
    case kSample:
    case kLoad:
      field.Number(request.sampler, 8, 4);
      field.Choice(request.lanes, 17, {kReserved, 8, 16});
      break;
    case kBarrier:
    case kEndOfThread:
      return;
  }
  field.Number(request.surface, 0, 8);
}

bool HasRightLengths(const Request& request) {
  const auto plane = [&](uint32_t bytes) { return request.lanes * bytes / hw::kRegisterBytes; };
  const uint32_t body = request.PayloadRegisters() - request.header;
  const uint32_t response = request.response_registers;
  const auto moves = [&](uint32_t address, uint32_t data) {
    return request.write ? body == address + data && response == 0 : body == address && response == data;
  };
  const uint32_t addresses = plane(request.a64 ? 8 : 4);
  const bool has_eight_bytes = request.operation == kScatteredBytes && request.elements == 8;
  const uint32_t data = DataPlanes(request) * plane(has_eight_bytes ? 8 : request.element_bytes);
  switch (request.operation) {
    case kUntyped:
    case kScatteredBytes:
    case kScattered:
      return data > 0 && moves(addresses, data);
    case kAtomic:
      return body == addresses + data && response == (request.respond ? plane(request.element_bytes) : 0);
    case kBlock:
    case kUnalignedBlock:
    case kScratchBlock:
      return request.header && moves(0, DivideRoundingUp<uint32_t>(request.block_bytes, hw::kRegisterBytes));
    case kTyped:  // The length tells how many of u, v, r and the level there are.
      return data > 0 && (moves(1, data) || moves(2, data) || moves(3, data) || moves(4, data));
    case kMediaBlock:  // The header gives the size.
      return request.header && (request.write ? body > 0 && response == 0 : body == 0 && response > 0);
    case kFence:
    case kImageFence:
      return request.PayloadRegisters() == 1 && response == (request.respond ? 1 : 0);
    case kSample:
    case kLoad:
      return body > 0 && body % plane(4) == 0 && body <= 4 * plane(4) && response % plane(4) == 0 &&
             response <= 4 * plane(4);
    case kBarrier:
    case kEndOfThread:
      return request.PayloadRegisters() == 1 && response == 0;
  }
  return false;
}

absl::Status Check(const hw::Generation& generation, const Request& request) {
  if (request.second_payload_registers > 0 && !generation.has_split_send) {
    return absl::InvalidArgumentError("this generation's messages have one payload");
  }
  if (request.operation == kTyped && !request.header && !generation.has_headerless_typed) {
    return absl::InvalidArgumentError("this generation's typed messages need a header");
  }
  if (request.a64 && request.lanes > generation.max_a64_lanes) {
    return absl::InvalidArgumentError("a message with 64-bit addresses has too many lanes");
  }
  if (request.first_payload_registers == 0 || !HasRightLengths(request)) {
    return absl::InvalidArgumentError("the lengths of payload and response do not suit the message");
  }
  if (request.a64 && !request.IsStateless()) {
    return absl::InvalidArgumentError("a message with 64-bit addresses names a surface");
  }
  return absl::OkStatus();
}

}  // namespace

uint32_t DataPlanes(const Request& request) {
  switch (request.operation) {
    case kUntyped:
    case kTyped:
      return 4 - std::popcount(request.disabled_components);
    case kScattered:
      return request.elements;
    case kAtomic:
      using enum AtomicOperation;
      if (request.atomic == kIncrement || request.atomic == kDecrement || request.atomic == kPreDecrement) return 0;
      return request.atomic == kCompareExchange ? 2 : 1;
    default:
      return 1;
  }
}

uint32_t LevelPlane(const hw::Generation& generation, const Request& request) {
  return request.operation == kSample ? 0 : generation.id < kGen9 ? 1 : 2;
}

absl::StatusOr<Request> DecodeRequest(const hw::Generation& generation, const Message& message) {
  const Form* form = std::ranges::find_if(kForms, [&](const Form& candidate) {
    return candidate.IsIn(generation) && candidate.function == message.function &&
           ((message.descriptor ^ candidate.bits) & candidate.mask) == 0;
  });
  Request request;
  Reader reader = {uint64_t{message.extended_descriptor} << 32 | message.descriptor, form != std::end(kForms)};
  if (reader.valid) {
    request = {.operation = form->operation, .write = form->write, .a64 = form->a64, .has_level = form->has_level};
    LayOut(generation, request, reader);
  }
  if (!reader.valid) {
    return absl::UnimplementedError(absl::StrFormat("message %#010x to shared function %d is not modelled",
                                                    message.descriptor, static_cast<int>(message.function)));
  }
  RETURN_IF_ERROR(Check(generation, request));
  return request;
}

absl::StatusOr<Message> EncodeRequest(const hw::Generation& generation, const Request& request) {
  const Form* form = std::ranges::find_if(kForms, [&](const Form& candidate) {
    return candidate.IsIn(generation) && candidate.has_level == request.has_level &&
           candidate.operation == request.operation && candidate.write == request.write && candidate.a64 == request.a64;
  });
  if (form == std::end(kForms)) return absl::InvalidArgumentError("the hardware has no such message");
  Request members = request;
  Writer writer = {form->bits};
  LayOut(generation, members, writer);
  if (!writer.valid) return absl::OutOfRangeError("a parameter of the message does not fit its descriptor");
  RETURN_IF_ERROR(Check(generation, request));
  return Message{.function = form->function,
                 .descriptor = static_cast<uint32_t>(writer.bits),
                 .extended_descriptor = static_cast<uint32_t>(writer.bits >> 32),
                 .end_of_thread = request.operation == kEndOfThread};
}

}  // namespace heddle::gen
