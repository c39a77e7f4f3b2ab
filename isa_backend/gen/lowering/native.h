// The operations of the hardware that LLVM has no instruction for, as calls to undefined functions. Lowering leaves
// only these, a few primitives, and LLVM's own operations on i1, i32, float and double.
#pragma once

#include <cstdint>
#include <optional>

#include "isa_backend/gen/isa/messages.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::gen::lowering {

enum class Native : uint8_t {
  kArgument,  // i32 (literal index), a dword of the argument block or of the constants' address.
  kMultiplyHighSigned,
  kMultiplyHighUnsigned,
  kMakeDouble,  // double (low, high)
  kDoubleLow,
  kDoubleHigh,
  kHalfToFloat,  // A half is the low bits of an i32.
  kFloatToHalf,
  kReciprocal,  // Of a float, within an ulp.
  kReciprocalRoot,
  // (Access, low address, high address, lane, data...). The lane is there only if the result varies although the
  // address may not, and is otherwise 0. A load returns a struct of i32, an atomic one i32.
  kLoad,
  kStore,
  kAtomic,
};

// The first operand of a memory operation, packed into an i64.
struct Access {
  enum class Shape : uint8_t {
    kDwords,  // Up to four, at an aligned address for each lane.
    kBytes,   // One, two or four, at any address.
    kBlock,   // 4, 8, 16 or 32 dwords at an address that all lanes share.
    kRow,     // One dword for each lane of a full thread, from such an address on.
  };

  Shape shape = Shape::kDwords;
  uint8_t count = 1;
  uint8_t surface = kStatelessSurface;
  bool a64 = false;
  bool is_volatile = false;
  AtomicOperation atomic = AtomicOperation::kAdd;
  uint16_t unused = 0;
};

enum AccessOperand : unsigned { kAccessForm, kAddressLow, kAddressHigh, kAccessLane, kFirstData };

llvm::CallInst* CallNative(llvm::IRBuilderBase& builder, Native native, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> operands);
std::optional<Native> CalledNative(const llvm::Value& value);

// `address` is an i64 if the access is A64, and otherwise an i32.
llvm::CallInst* CallAccess(llvm::IRBuilderBase& builder, Native native, const Access& access, llvm::Value* address,
                           llvm::ArrayRef<llvm::Value*> data = {});
Access AccessOf(const llvm::CallInst& call);

// Pointers have 64 bits. Those to local and private memory have an offset in the low half and one of these in the high
// half, so that a cast to a generic pointer changes nothing and none of them is null.
inline constexpr uint32_t kLocalPointerTag = 0x40000000;
inline constexpr uint32_t kPrivatePointerTag = 0x20000000;

}  // namespace heddle::gen::lowering
