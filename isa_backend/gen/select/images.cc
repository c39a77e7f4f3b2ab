#include "isa_backend/gen/select/send.h"
#include "platform/base/arithmetic.h"

namespace heddle::gen::select {
namespace {

using hw::kRegisterBytes;
using lowering::Access;
using machine::Variable;

constexpr uint32_t kComponents = 4;
constexpr uint8_t kTypedLanes = 8;

void Sample(Sender& sender) {
  const hw::Generation& generation = sender.builder().generation();
  const bool is_fetch = sender.access().shape == Access::Shape::kFetched;
  Request request = sender.NewRequest(is_fetch ? Operation::kLoad : Operation::kSample);
  request.lanes = machine::kWidestRun;
  request.sampler = sender.access().sampler;
  request.has_level = !generation.has_level_zero_sampling;
  std::vector<Element> parameters = sender.Data();
  if (request.has_level) parameters.insert(parameters.begin() + LevelPlane(generation, request), {Ref::Dword(0)});
  // The generations that imply the level also leave out the components that a response has no room for.
  const uint32_t components = request.has_level ? kComponents : std::max(sender.UsedDwords(), 1u);
  const std::span<const Element> all = parameters;
  sender.Return(sender.SendLanes(request, all.first(1), all.subspan(1), components));
}

void AccessTyped(Sender& sender) {
  Request request = sender.NewRequest(Operation::kTyped);
  request.lanes = kTypedLanes;
  request.header = !sender.builder().generation().has_headerless_typed;
  const uint32_t components = request.write ? 0 : std::max(sender.UsedDwords(), 1u);
  if (!request.write) request.disabled_components = 0xf << components & 0xf;
  const std::vector<Element> data = sender.Data();
  const std::span<const Element> all = data;
  sender.Return(
      sender.SendLanes(request, all.first(sender.access().count), all.subspan(sender.access().count), components));
}

// A message takes a column of the block that is at most a register wide, and packs its rows.
class MediaBlock {
 public:
  explicit MediaBlock(Sender& sender)
      : sender_(sender),
        builder_(sender.builder()),
        access_(sender.access()),
        request_(sender.NewRequest(Operation::kMediaBlock)),
        row_bytes_(std::min<uint32_t>(builder_.width() * access_.element_bytes, kRegisterBytes)),
        columns_(builder_.width() * access_.element_bytes / row_bytes_),
        column_bytes_(RoundUp(row_bytes_ * access_.count, kRegisterBytes)),
        payload_bytes_(kRegisterBytes + (request_.write ? column_bytes_ : 0)),
        payloads_(builder_.Registers(Variable::Kind::kPayload, columns_ * payload_bytes_)) {
    request_.header = true;
    request_.first_payload_registers = payload_bytes_ / kRegisterBytes;
    request_.response_registers = request_.write ? 0 : column_bytes_ / kRegisterBytes;
  }

  void Write() {
    const std::vector<Element> rows = sender_.Data();
    for (uint32_t row = 0; row < rows.size(); ++row) {
      const Ref place = Row(payloads_.As(Type::kD, kRegisterBytes), payload_bytes_, row);
      builder_.Move(place, builder_.InRegister(rows[row].low).As(place.type));
      if (rows[row].Bytes() == 8) builder_.Move(place.As(Type::kUD, 4), rows[row].high.As(Type::kUD));
    }
    SendColumns({});
  }

  void Read() {
    const Ref responses = builder_.Registers(Variable::Kind::kPayload, columns_ * column_bytes_);
    SendColumns(responses);
    std::vector<Ref> dwords;
    for (uint32_t row = 0; row < access_.count; ++row) {
      const Ref place = Row(responses, column_bytes_, row);
      for (uint32_t byte = 0; byte < access_.element_bytes; byte += 4)
        dwords.push_back(AsDwords(place.As(place.type, byte)));
    }
    sender_.Return(dwords);
  }

 private:
  // The element of each lane, or its low dword. The columns are `distance` bytes apart.
  Ref Row(const Ref& start, uint32_t distance, uint32_t row) const {
    const uint8_t bytes = access_.element_bytes;
    Ref ref = start.As(bytes == 1 ? Type::kUB : bytes == 2 ? Type::kUW : Type::kUD, row * row_bytes_);
    ref.pitch = bytes;
    ref.run = row_bytes_ / bytes;
    ref.run_bytes = distance;
    return ref;
  }

  Ref AsDwords(const Ref& elements) const {
    if (elements.pitch == 4) return elements;
    const Ref copy = builder_.Temporary(Type::kUD, false);
    builder_.Move(copy, elements);
    return copy;
  }

  void SendColumns(const Ref& responses) {
    for (uint32_t column = 0; column < columns_; ++column) {
      const Ref header = payloads_.As(Type::kD, column * payload_bytes_);
      builder_.Compute(Opcode::kAdd, header, sender_.Operand(lowering::kAddressLow), Ref::Dword(column * row_bytes_));
      builder_.Move(header.As(Type::kD, 4), sender_.Operand(lowering::kAddressHigh));
      builder_.Move(header.As(Type::kD, 8), Ref::Dword((access_.count - 1) << 16 | (row_bytes_ - 1)));
    }
    for (uint32_t column = 0; column < columns_; ++column) {
      sender_.SendOnce(request_, payloads_.As(Type::kD, column * payload_bytes_), {},
                       responses.IsVariable() ? responses.As(Type::kD, column * column_bytes_) : Ref());
    }
  }

  Sender& sender_;
  machine::Builder& builder_;
  const Access& access_;
  Request request_;
  uint32_t row_bytes_;
  uint32_t columns_;
  uint32_t column_bytes_;
  uint32_t payload_bytes_;  // Of one column.
  Ref payloads_;
};

}  // namespace

void SelectImageAccess(Sender& sender) {
  switch (sender.access().shape) {
    case Access::Shape::kTyped:
      return AccessTyped(sender);
    case Access::Shape::kMediaBlock:
      return sender.native() == lowering::Native::kLoad ? MediaBlock(sender).Read() : MediaBlock(sender).Write();
    default:
      return Sample(sender);
  }
}

}  // namespace heddle::gen::select
