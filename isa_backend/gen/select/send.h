// Lays out the registers of a message as the generation takes them, and sends it.
#pragma once

#include <span>
#include <vector>

#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/select/context.h"

namespace heddle::gen::select {

using machine::Element;

// For one call of Native::kLoad, kStore or kAtomic.
class Sender {
 public:
  Sender(const Context& context, const llvm::CallInst& call);

  machine::Builder& builder() const { return context_.builder; }
  const lowering::Access& access() const { return access_; }
  lowering::Native native() const { return native_; }
  Ref Operand(unsigned index) const { return context_.values.Plain(call_.getArgOperand(index)); }
  // The call's data, in elements of the access's size.
  std::vector<Element> Data() const;
  // One more than the last dword of the result that is used.
  unsigned UsedDwords() const;

  // What the access says. The caller adds the operation.
  Request NewRequest(Operation operation) const;

  // Sends the elements of each lane, in messages of at most `request.lanes`, and returns the dwords of `results`
  // planes. It fills in the lengths. Where payloads are split, `first` and `second` need not lie together.
  std::vector<Ref> SendLanes(Request request, std::span<const Element> first, std::span<const Element> second,
                             uint32_t results);
  // Sends one message for the whole thread.
  void SendOnce(const Request& request, const Ref& payload, const Ref& second_payload, const Ref& response);

  // Gives the call's result its dwords.
  void Return(std::span<const Ref> dwords) const;

 private:
  Ref Payload(std::span<const Element> elements, const Request& request, bool is_scalar, const Ref& taken = {}) const;
  void Send(machine::Op op, bool is_scalar);

  const Context& context_;
  const llvm::CallInst& call_;
  lowering::Native native_;
  lowering::Access access_;
};

// The access is a texel or a media block.
void SelectImageAccess(Sender& sender);

}  // namespace heddle::gen::select
