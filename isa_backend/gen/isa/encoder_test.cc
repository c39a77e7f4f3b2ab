#include "isa_backend/gen/isa/encoder.h"

#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "isa_backend/gen/isa/assembler.h"
#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/printer.h"
#include "isa_backend/gen/isa/random_instruction.h"
#include "isa_backend/gen/isa/validator.h"

namespace heddle::gen {
namespace {

using testing::HasSubstr;

class RoundTripTest : public testing::TestWithParam<const hw::Generation*> {
 protected:
  const hw::Generation& generation_ = *GetParam();
};

TEST_P(RoundTripTest, BitsAndTextGiveTheInstructionBack) {
  const std::vector<Instruction> instructions = RandomInstructions(generation_, 1, 3000);
  std::vector<std::byte> code;
  for (const Instruction& instruction : instructions) ASSERT_TRUE(Encode(generation_, instruction, code).ok());
  const auto decoded = DecodeAll(generation_, code);
  const auto parsed = Parse(generation_, PrintKernel(generation_, instructions));
  ASSERT_TRUE(decoded.ok()) << decoded.status();
  ASSERT_TRUE(parsed.ok()) << parsed.status();
  for (size_t i = 0; i < instructions.size(); ++i) {
    ASSERT_TRUE(decoded->at(i) == instructions[i]) << Print(generation_, instructions[i]);
    ASSERT_TRUE(parsed->at(i) == instructions[i]) << Print(generation_, instructions[i]);
  }
  EXPECT_GT(std::ranges::count(instructions, true, &Instruction::compacted), 300);
}

TEST_P(RoundTripTest, WhateverDecodesEncodesToTheSameMeaning) {
  std::mt19937_64 random(2);
  int decodable = 0;
  for (int i = 0; i < 100'000; ++i) {
    uint64_t words[] = {random(), random()};
    for (uint64_t& word : words) word &= random();  // Zero is the most often legal value of a field.
    absl::StatusOr<Instruction> instruction = Decode(generation_, std::as_bytes(std::span(words)));
    if (!instruction.ok() || !Validate(generation_, *instruction).ok()) continue;
    ++decodable;
    // Fields that the opcode ignores are not kept, and the compact form may have depended on them.
    instruction->compacted = false;
    std::vector<std::byte> code;
    ASSERT_EQ(Encode(generation_, *instruction, code), absl::OkStatus()) << Print(generation_, *instruction);
    ASSERT_TRUE(Decode(generation_, code).value() == *instruction) << Print(generation_, *instruction);
  }
  EXPECT_GT(decodable, 1000);
}

INSTANTIATE_TEST_SUITE_P(Generations, RoundTripTest,
                         testing::Values(&hw::kGen7, &hw::kGen75, &hw::kGen8, &hw::kGen9, &hw::kGen11, &hw::kGen12Lp),
                         [](const auto& test) { return std::to_string(static_cast<int>(test.param->id)); });

std::string ErrorOf(const hw::Generation& generation, std::string_view text) {
  return std::string(Assemble(generation, text).status().message());
}

TEST(EncoderTest, RefusesValuesThatHaveNoEncoding) {
  EXPECT_THAT(ErrorOf(hw::kGen9, "rol (8|M0) r1.0<1>:d r2.0<8;8,1>:d 1:w"),
              HasSubstr("Gen9 cannot encode this opcode"));
  EXPECT_THAT(ErrorOf(hw::kGen9, "mov (8|M0) r1.0<1>:d r2.0<8;8,1>:d {@1}"), HasSubstr("scoreboard"));
  EXPECT_THAT(ErrorOf(hw::kGen9, "mov (8|M0) r1.0<3>:d r2.0<8;8,1>:d"), HasSubstr("destination stride"));
  EXPECT_THAT(ErrorOf(hw::kGen9, "mov (8|M0) r1.0<1>:d r[a0.0,512]<8;8,1>:d"), HasSubstr("address offset"));
  EXPECT_THAT(ErrorOf(hw::kGen9, "add (8|M0) r1.0<1>:d 1:d r2.0<8;8,1>:d"), HasSubstr("immediate in the first"));
  EXPECT_THAT(ErrorOf(hw::kGen9, "mov (8|M0) r1.0<1>:d 100000:d {Compacted}"), HasSubstr("no compact form"));
  EXPECT_THAT(ErrorOf(hw::kGen12Lp, "mov (8|M0) r1.0<1>:d 1:d {@1,$2.src}"), HasSubstr("pair of distance and token"));
  EXPECT_THAT(ErrorOf(hw::kGen12Lp, "mad (1|M0) r1.1<1>:f r2.0<0;0>:f r2.0<0;0>:f r2.0<0>:f"),
              HasSubstr("subregister"));
}

TEST(AssemblerTest, NamesTheLineAndWhatItExpected) {
  EXPECT_EQ(ErrorOf(hw::kGen9, "nop\n\nmove (8|M0)"), "line 3: expected an opcode at 'move (8|M0)'");
  EXPECT_EQ(ErrorOf(hw::kGen9, "(W) jmpi away"), "line 1: there is no label 'away'");
  EXPECT_EQ(ErrorOf(hw::kGen9, "a:\na:"), "line 2: the label is defined twice");
  EXPECT_THAT(ErrorOf(hw::kGen9, "mov (1|M0) r1.0<1>:w 65536:w"), HasSubstr("a value of its type"));
  EXPECT_THAT(ErrorOf(hw::kGen9, "mov (1|M0) r1.0<1>:hf 1e5:hf"), HasSubstr("a value of its type"));
  EXPECT_THAT(ErrorOf(hw::kGen9, "mov (1|M0) r1.8<1>:d 1:w"), HasSubstr("within the register"));
  EXPECT_THAT(ErrorOf(hw::kGen9, "(f0.0) cmp (8|M0) (lt)f1.0 null<1>:d r1.0<8;8,1>:d 0:d"),
              HasSubstr("predicate's flag"));
}

TEST(AssemblerTest, IgnoresByteOrderMarkCarriageReturnsAndComments) {
  const auto clean = Assemble(hw::kGen9, "top:\n(W) jmpi top");
  ASSERT_TRUE(clean.ok());
  EXPECT_EQ(Assemble(hw::kGen9, "\xef\xbb\xbftop:\r\n\t(W) jmpi top  // caf\xe9\r\n"), clean);
}

TEST(DecoderTest, RefusesTruncatedCodeAndReservedOpcodes) {
  std::vector<std::byte> code = Assemble(hw::kGen9, "nop\nnop").value();
  EXPECT_THAT(std::string(DecodeAll(hw::kGen9, std::span(code).first(24)).status().message()),
              HasSubstr("at offset 0x10: the code ends inside"));
  code[0] = std::byte{0x7f};
  EXPECT_THAT(std::string(Decode(hw::kGen9, code).status().message()), HasSubstr("unsupported opcode"));
}

}  // namespace
}  // namespace heddle::gen
