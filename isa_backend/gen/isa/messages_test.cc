#include "isa_backend/gen/isa/messages.h"

#include <gtest/gtest.h>

namespace heddle::gen {
namespace {

using enum Operation;
using enum SharedFunction;

// The descriptors are from Intel's compiler, and the meanings from its disassembler.
TEST(MessagesTest, AgreesWithIntelsCompilerBothWays) {
  // clang-format off
  const std::pair<Message, Request> kCases[] = {
      {{kDataPort1, 0x04405c01}, {.operation = kUntyped, .surface = 1, .first_payload_registers = 2,
                                  .response_registers = 4, .lanes = 16, .disabled_components = 0xc}},
      {{kDataPort1, 0x02026e00, 0x40}, {.operation = kUntyped, .write = true, .first_payload_registers = 1,
                                        .second_payload_registers = 1, .disabled_components = 0xe}},
      {{kDataPort0, 0x020308ff, 0x40}, {.operation = kScatteredBytes, .write = true, .surface = 255,
                                        .first_payload_registers = 1, .second_payload_registers = 1, .elements = 4}},
      {{kDataPort1, 0x044409ff}, {.operation = kScattered, .a64 = true, .surface = 255, .first_payload_registers = 2,
                                  .response_registers = 4, .elements = 4}},
      {{kDataPort1, 0x0424beff, 0x100}, {.operation = kAtomic, .write = true, .a64 = true, .surface = 255,
                                         .first_payload_registers = 2, .second_payload_registers = 4,
                                         .response_registers = 2, .element_bytes = 8,
                                         .atomic = AtomicOperation::kCompareExchange, .respond = true}},
      {{kDataPort1, 0x04240cff}, {.operation = kScatteredBytes, .a64 = true, .surface = 255,
                                  .first_payload_registers = 2, .response_registers = 2, .elements = 8}},
      {{kDataPort0, 0x02184000}, {.operation = kUnalignedBlock, .header = true, .first_payload_registers = 1,
                                  .response_registers = 1, .block_bytes = 16}},
      {{kDataPort1, 0x02035002, 0x140}, {.operation = kTyped, .write = true, .surface = 2, .first_payload_registers = 1,
                                         .second_payload_registers = 5}},
      {{kSampler, 0x028d8000, 0x100}, {.operation = kSample, .header = true, .first_payload_registers = 1,
                                       .second_payload_registers = 4, .response_registers = 8, .lanes = 16}},
      {{kDataPort0, 0x0219e0fe}, {.operation = kFence, .surface = 254, .header = true, .first_payload_registers = 1,
                                  .response_registers = 1, .respond = true}},
      {{kGateway, 0x02000004}, {.operation = kBarrier, .first_payload_registers = 1}},
      {{.function = kThreadSpawner, .descriptor = 0x02000010, .end_of_thread = true}, {.first_payload_registers = 1}},
  };
  // clang-format on
  for (const auto& [message, request] : kCases) {
    SCOPED_TRACE(testing::Message() << std::hex << message.descriptor);
    EXPECT_TRUE(DecodeRequest(hw::kGen9, message) == absl::StatusOr<Request>(request));
    EXPECT_TRUE(EncodeRequest(hw::kGen9, request) == absl::StatusOr<Message>(message));
  }
}

TEST(MessagesTest, RefusesUnknownMessagesAndWrongLengths) {
  EXPECT_TRUE(absl::IsUnimplemented(DecodeRequest(hw::kGen9, {kUrb, 0x02000000}).status()));
  EXPECT_TRUE(absl::IsUnimplemented(DecodeRequest(hw::kGen9, {kDataPort1, 0x04204e00}).status()));  // SIMD4x2.
  EXPECT_TRUE(
      absl::IsInvalidArgument(DecodeRequest(hw::kGen9, {kDataPort1, 0x04105e00}).status()));  // Half a response.
  EXPECT_TRUE(
      absl::IsInvalidArgument(DecodeRequest(hw::kGen9, {kDataPort1, 0x04440901}).status()));  // A64 with a surface.
}

TEST(MessagesTest, RefusesRequestsThatNoDescriptorHolds) {
  EXPECT_FALSE(EncodeRequest(hw::kGen9, {.operation = kUnalignedBlock, .write = true}).ok());
  EXPECT_TRUE(absl::IsOutOfRange(EncodeRequest(hw::kGen9, {.operation = kScratchBlock, .block_bytes = 96}).status()));
  EXPECT_TRUE(absl::IsOutOfRange(
      EncodeRequest(hw::kGen9, {.operation = kScratchBlock, .block_bytes = 32, .scratch_register = 4096}).status()));
}

}  // namespace
}  // namespace heddle::gen
