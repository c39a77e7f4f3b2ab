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
  kHalfAdd,
  kHalfSubtract,
  kHalfMultiply,
  kHalfMinimum,
  kHalfMaximum,
  kReciprocal,  // Of a float, within an ulp.
  kReciprocalRoot,
  // i32 (literal operation, i32 value, lane), over the active lanes; see bif_library/sub_group_gen.cl.
  kReduce,  // The first lane gets the result.
  kScan,
  // (Access, low address, high address, lane, data...). The lane is there only if the result varies although the
  // address may not, and is otherwise 0. Data are dwords, and so are the members of the struct that comes back.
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
    // A texel's four components. There is no address, and the data start with `count` coordinates.
    kSampled,  // Filtered by `sampler`, at floats.
    kFetched,  // Through the sampler's cache, at integers.
    kTyped,    // Through the data port, at integers.
    // `count` rows of an image with one element for each lane of a full thread. The address is x, in bytes, and y.
    kMediaBlock,
  };

  Shape shape = Shape::kDwords;
  uint8_t count = 1;
  uint8_t surface = kStatelessSurface;
  bool a64 = false;
  bool is_volatile = false;
  AtomicOperation atomic = AtomicOperation::kAdd;
  uint8_t sampler = 0;
  uint8_t element_bytes = 4;  // Of an atomic or a media block.

  bool IsTexel() const { return shape >= Shape::kSampled && shape <= Shape::kTyped; }
  bool IsForWholeThread() const { return shape == Shape::kRow || shape == Shape::kMediaBlock; }
  // What a load or an atomic returns.
  unsigned Dwords() const;
};

enum AccessOperand : unsigned { kAccessForm, kAddressLow, kAddressHigh, kAccessLane, kFirstData };

llvm::CallInst* CallNative(llvm::IRBuilderBase& builder, Native native, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> operands);
std::optional<Native> CalledNative(const llvm::Value& value);

// `address` is an i32 or an i64.
llvm::CallInst* CallAccess(llvm::IRBuilderBase& builder, Native native, const Access& access, llvm::Value* address,
                           llvm::ArrayRef<llvm::Value*> data = {});
Access AccessOf(const llvm::CallInst& call);

// The dwords of a value, from the lowest, and the reverse. The value starts `skipped` bytes into the dwords.
llvm::SmallVector<llvm::Value*> ToDwords(llvm::IRBuilderBase& builder, llvm::Value* value);
llvm::Value* FromDwords(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> dwords, llvm::Type* type,
                        unsigned skipped = 0);
// The members of what a load or an atomic returns.
llvm::SmallVector<llvm::Value*> ResultsOf(llvm::IRBuilderBase& builder, llvm::CallInst* access);

// An address whose halves are the Native::kArgument of `low_index` and the next.
llvm::Value* PushedAddress(llvm::IRBuilderBase& builder, uint32_t low_index);

// Pointers have 64 bits. Those to local and private memory have an offset in the low half and one of these in the high
// half, so that a cast to a generic pointer changes nothing and none of them is null.
inline constexpr uint32_t kLocalPointerTag = 0x40000000;
inline constexpr uint32_t kPrivatePointerTag = 0x20000000;

}  // namespace heddle::gen::lowering
