#include "isa_backend/gen/isa/validator.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "isa_backend/gen/isa/assembler.h"

namespace heddle::gen {
namespace {

// An instruction that breaks one rule, and a near neighbour that breaks none.
struct Case {
  const char* rule;
  const char* illegal;
  const char* legal;
};

absl::Status ValidateText(const hw::Generation& generation, const char* text) {
  const auto instructions = Parse(generation, text);
  EXPECT_TRUE(instructions.ok()) << text << ": " << instructions.status();
  return instructions.ok() ? Validate(generation, instructions->at(0)) : absl::OkStatus();
}

void Check(const hw::Generation& generation, std::initializer_list<Case> cases) {
  for (const Case& test : cases) {
    EXPECT_THAT(std::string(ValidateText(generation, test.illegal).message()), testing::HasSubstr(test.rule))
        << test.illegal;
    EXPECT_EQ(ValidateText(generation, test.legal), absl::OkStatus()) << test.legal;
  }
}

// clang-format off
TEST(ValidatorTest, Controls) {
  Check(hw::kGen12Lp, {
      {"opcode is illegal", "illegal", "nop"},
      {"channel offset", "mov (16|M8) r1<1>:d 0:d", "mov (16|M16) r1<1>:d 0:d"},
      {"end of the flag", "(f0.1) mov (16|M16) r1<1>:d 0:d", "(f0.0) mov (16|M16) r1<1>:d 0:d"},
      {"only send and math", "mov (8) r1<1>:f 0.0:f {$1}", "math.inv (8) r1<1>:f r1<8;8,1>:f {$1}"},
      {"multiple of 8 bytes", "goto (8) 16 20", "goto (8) 16 24"},
      {"no predicate", "(f0.0) else (8) 16 16", "(f0.0) if (8) 16 16"},
  });
  Check(hw::kGen9, {{"notification", "wait a0<0;1,0>:ud", "wait n0<0;1,0>:ud"}});
  EXPECT_FALSE(Validate(hw::kGen9, {.opcode = Opcode::kJmpi, .execution_size = 8}).ok());
}

TEST(ValidatorTest, Messages) {
  Check(hw::kGen9, {
      {"from general", "send (8) r1 a0 0xC 0x2000000", "send (8) r1 r2 0xC 0x2000000"},
      {"general registers or null", "send (8) acc0 r2 0xC 0x2000000", "send (8) null r2 0xC 0x2000000"},
      {"at least one", "send (8) r1 r2 0xC 0x0", "send (8) r1 r2 0xC a0.0"},
      {"length 0", "sends (8) r1 r2 null 0x4C 0x2000000", "sends (8) r1 r2 null 0xC 0x2000000"},
      {"past r127", "send (8) r127 r2 0xC 0x2200000", "send (8) r126 r2 0xC 0x2200000"},
      {"not overlap", "sends (8) r1 r2 r3 0x4C 0x4000000", "sends (8) r1 r2 r4 0x4C 0x4000000"},
      {"not include r127", "send (8) r126 r126 0xC 0x2200000", "send (8) r125 r125 0xC 0x2200000"},
      {"no response", "send (8) r1 r127 0x27 0x2100010", "send (8) null r127 0x27 0x2000010"},
      {"r112 or above", "send (8) null r111 0x27 0x2000010", "send (8) null r112 0x27 0x2000010"},
  });
}

TEST(ValidatorTest, SourceRegions) {
  Check(hw::kGen9, {
      {"wider than", "mov (4) r1<1>:d r2<8;8,1>:d", "mov (4) r1<1>:d r2<4;4,1>:d"},
      {"width 1", "mov (4) r1<1>:d r2<1;1,1>:d", "mov (4) r1<1>:d r2<1;1,0>:d"},
      {"one row", "mov (4) r1<1>:d r2<8;4,1>:d", "mov (8) r1<1>:d r2<8;4,1>:d"},
      {"scalar region", "mov (1) r1<1>:d r2<1;1,0>:d", "mov (1) r1<1>:d r2<0;1,0>:d"},
      {"no strides", "mov (4) r1<1>:d r2<0;4,0>:d", "mov (4) r1<1>:d r2<0;1,0>:d"},
      {"only an indirect", "mov (8) r1<1>:d r2<1,0>:d", "mov (8) r1<1>:d r[a0.0]<1,0>:d"},
      {"more addresses", "mov (16) r1<1>:d r[a0.1]<1,0>:d", "mov (8) r1<1>:d r[a0.8]<1,0>:d"},
      {"only the first source", "add (8) r1<1>:d r2<8;8,1>:d r[a0.0]<1,0>:d", "add (8) r1<1>:d r[a0.0]<1,0>:d 1:d"},
      {"may cross", "mov (8) r1<1>:d r2.4<8;8,1>:d", "mov (8) r1<1>:d r2.4<4;4,1>:d"},
      {"at most two", "mov (16) r1<1>:d r2<2;1,0>:d", "mov (8) r1<1>:d r2<2;1,0>:d"},
      {"past r127", "mov (16) r1<1>:d r127<8;8,1>:d", "mov (16) r1<1>:d r126<8;8,1>:d"},
      {"past acc1", "mov (16) r1<1>:f acc1<8;8,1>:f", "mov (16) r1<1>:f acc0<8;8,1>:f"},
      {"past a0", "mov (16) r1<1>:d a0<8;8,1>:d", "mov (16) r1<1>:w a0<16;16,1>:w"},
      {"outside f0", "mov (1) r1<1>:d f0.1<0;1,0>:d", "mov (1) r1<1>:w f0.1<0;1,0>:w"},
      {"Align16", "mad (4) r1<1>:f r2.1<2;1>:f r3<0;0>:f r4<1>:f", "mad (4) r1<1>:f r2.4<2;1>:f r3<0;0>:f r4<1>:f"},
  });
  Check(hw::kGen12Lp, {
      {"a vertical one", "mad (8) r1<1>:f r2<0;1>:f r3<0;0>:f r4<1>:f", "mad (8) r1<1>:f r2<8;1>:f r3<0;0>:f r4<1>:f"},
  });
  Instruction misaligned = Parse(hw::kGen9, "mov (1) r1<1>:d r2<0;1,0>:d")->at(0);
  misaligned.sources[0].byte = 2;
  EXPECT_EQ(Validate(hw::kGen9, misaligned).message(), "an operand must be aligned to its type");
}

TEST(ValidatorTest, DestinationRegions) {
  Check(hw::kGen9, {
      {"stride is not 0", "mov (1) r1<0>:d 0:d", "mov (1) r1<1>:d 0:d"},
      {"spans at most two", "mov (16) r1<2>:d 0:d", "mov (8) r1<2>:d 0:d"},
      {"fill at most two", "cmp (32) (lt)f0.0 null<1>:d r1<0;1,0>:d 0:d", "cmp (32) (lt)f0.0 null<1>:w r1<0;1,0>:w 0:w"},
      {"Align16", "mad (4) r1.1<1>:f r2<2;1>:f r3<0;0>:f r4<1>:f", "mad (1) r1.1<1>:f r2<0;0>:f r3<0;0>:f r4<0>:f"},
      {"same number", "math.inv (8) r1.1<1>:f r3<8;8,1>:f", "math.inv (8) r1.4<1>:f r3<8;8,1>:f"},
      {"vector immediate", "mov (8) r1<1>:d 0x76543210:v", "mov (8) r1.8<1>:w 0x76543210:v"},
      {"make up for", "mov (8) r1<1>:w r2<8;8,1>:d", "mov (8) r1<2>:w r2<8;8,1>:d"},
      {"make up for", "add (8) r1<1>:b r2<8;8,1>:b 1:w", "mov (8) r1<1>:b r2<8;8,1>:ub"},
      {"aligned to the sources", "mov (8) r1.1<2>:w r4<8;8,1>:d", "mov (8) r1.1<4>:b r4<8;8,1>:d"},
      {"half and integer", "mov (8) r1<1>:hf r2<8;8,1>:w", "mov (8) r1<2>:hf r2<8;8,1>:w"},
      {"packed halves", "mov (4) r1.4<1>:hf r2<4;4,1>:f", "mov (4) r1.8<1>:hf r2<4;4,1>:f"},
      {"no indirect", "add (8) r1<1>:f r[a0.0]<8;8,1>:hf 1.0:f", "add (8) r1<1>:f r2<8;8,1>:hf 1.0:f"},
      {"at most 8", "add (16) r1<1>:f r4<8;8,1>:hf 1.0:f", "add (16) r1<2>:hf r4<8;8,1>:hf 1.0:f"},
  });
  Check(hw::kGen9Lp, {
      {"in place", "mov (4) r1<1>:q r2<4;4,1>:d", "mov (4) r1<1>:q r2<8;4,2>:d"},
      {"only direct", "mov (4) r1<1>:q r[a0.0]<4;4,1>:q", "mov (4) r1<1>:d r[a0.0]<4;4,1>:d"},
  });
}

TEST(ValidatorTest, Types) {
  Check(hw::kGen9, {
      {"byte or a half", "mov (1) r1<1>:b r2<0;1,0>:q", "mov (1) r1<1>:w r2<0;1,0>:q"},
      {"all integers or", "add (8) r1<1>:f r2<8;8,1>:f 1:d", "add (8) r1<1>:f r2<8;8,1>:d 1:d"},
      {"do not mix", "add (4) r1<1>:df r2<4;4,1>:df 1.0:f", "add (4) r1<1>:df r2<4;4,1>:df r3<0;1,0>:df"},
      {"only floats", "mad (8) r1<1>:d r2<2;1>:d r3<2;1>:d r4<1>:d", "mad (8) r1<1>:f r2<2;1>:f r3<2;1>:f r4<1>:f"},
      {"no 64-bit", "mul (4) r1<1>:q r2<4;4,1>:q 3:d", "mul (4) r1<1>:q r2<4;4,1>:d 3:d"},
      {"come first", "mul (8) r1<1>:d r2<8;8,1>:w 3:d", "mul (8) r1<1>:d r2<8;8,1>:d 3:w"},
      {"no halves", "math.rsqtm (8) r1.mme0:hf r2.nomme:hf", "math.rsqtm (8) r1.mme0:f r2.nomme:f"},
      {"invm and rsqtm", "math.inv (4) r1<1>:df r2<4;4,1>:df", "math.rsqtm (4) (eo)f0.0 r1.mme0:df r2.nomme:df"},
  });
  Check(hw::kGen12Lp, {
      {"no doubles", "mov (4) r1<1>:df 0.0:df", "mov (4) r1<1>:f 0.0:f"},
      {"no 64-bit integers", "mov (4) r1<1>:q 0:d", "mov (4) r1<1>:d 0:d"},
      {"may be a byte", "add (8) r1<1>:w r2<8;8,1>:w r3<8;8,1>:b", "add (8) r1<1>:w r3<8;8,1>:b r2<8;8,1>:w"},
      {"two dwords", "mul (8) r1<1>:d r2<8;8,1>:d 3:d", "mul (8) r1<1>:d r2<8;8,1>:d 3:w"},
      {"at most 16 bits", "mad (8) r1<1>:d r2<8;1>:d r3<8;1>:d r4<1>:d", "mad (8) r1<1>:d r2<8;1>:d r3<8;1>:d 3:w"},
      {"neither fdiv", "math.fdiv (8) r1<1>:f r2<8;8,1>:f 3.0:f", "math.inv (8) r1<1>:f r2<8;8,1>:f"},
  });
}

TEST(ValidatorTest, OlderGenerations) {
  Check(hw::kGen8, {
      {"only mov mixes", "add (8) r1<1>:f r2<8;8,1>:hf 1.0:f", "mov (8) r1<1>:f r2<8;8,1>:hf"},
      {"only mov mixes", "math.inv (8) r1<1>:hf r2<8;8,1>:hf", "mul (8) r1<1>:hf r2<8;8,1>:hf 2.0:hf"},
      {"make up for", "mov (8) r1<1>:hf r2<8;8,1>:f", "mov (8) r1<2>:hf r2<8;8,1>:f"},
      {"same number", "mov (8) r1.1<1>:d 0:d", "mov (8) r1.4<1>:d 0:d"},
      {"one half of a register", "mov (4) r1.1<1>:d r2<8;2,1>:d", "mov (4) r1.2<1>:d r2<8;2,1>:d"},
  });
  Check(hw::kGen75, {
      {"no halves", "mov (8) r1<2>:hf r2<8;8,1>:f", "f32to16 (8) r1<2>:w r2<8;8,1>:f"},
      {"words and floats", "f16to32 (8) r1<1>:f r2<8;8,1>:d", "f16to32 (8) r1<1>:f r2<8;8,1>:w"},
      {"no immediates", "math.pow (8) r1<1>:f r2<8;8,1>:f 2.0:f", "math.pow (8) r1<1>:f r2<8;8,1>:f r3<0;1,0>:f"},
      {"two dwords", "mul (8) r1<1>:d r2<8;8,1>:d 3:d", "mul (8) acc0<1>:d r2<8;8,1>:d 3:d"},
      {"more addresses", "mov (16) r1<1>:d r[a0.0]<1,0>:d", "mov (8) r1<1>:d r[a0.0]<1,0>:d"},
      {"needs Switch", "cmp (8) (eq)f0.0 null<1>:d r2<8;8,1>:d 0:d", "cmp (8) (eq)f0.0 null<1>:d r2<8;8,1>:d 0:d {Switch}"},
      {"at most 8", "bfi1 (16) r1<1>:d r4<8;8,1>:d 1:d", "bfi1 (8) r1<1>:d r4<8;8,1>:d 1:d"},
      {"32 channels", "mov (32) r1<1>:w 0:w", "(W) mov (32) r1<1>:w 0:w"},
      {"has 16 channels", "mov (8) r1<2>:d 0:d", "(W) mov (8) r1<2>:d 0:d"},
      {"its own source", "mov (16) r1<1>:d r4<16;16,1>:b", "mov (16) r1<1>:d r4<16;16,1>:w"},
      {"its own source", "mov (16) r1<1>:d r4.4<4;4,1>:w", "mov (16) r1<1>:d r4.1<16;8,2>:w"},
  });
  Check(hw::kGen7, {
      {"at most 8", "cmp (16) (eq)f0.0 r1<1>:d r4<8;8,1>:d 0:d", "cmp (8) (eq)f0.0 r1<1>:d r4<8;8,1>:d 0:d"},
      {"at most 8", "mad (16) r1<1>:f r4<2;1>:f r4<2;1>:f r4<1>:f", "mad (8) r1<1>:f r4<2;1>:f r4<2;1>:f r4<1>:f"},
      {"acc1", "mach (8|M8) r1<1>:d r2<8;8,1>:d 3:d", "mach (8|M16) r1<1>:d r2<8;8,1>:d 3:d"},
  });
}

TEST(ValidatorTest, Opcodes) {
  Check(hw::kGen9, {
      {"immediate mask", "smov (8) r1<1>:f r2<0;1,0>:f r3<0;1,0>:uw", "smov (8) r1<1>:f r2<0;1,0>:f 2:uw"},
      {"only moves", "smov (8) r1<1>:f -r2<0;1,0>:f 2:uw", "smov (8) r1<1>:f r2<0;1,0>:f 2:uw"},
      {"only integers", "not (8) r1<1>:f r2<8;8,1>:f", "not (8) r1<1>:d r2<8;8,1>:d"},
      {"only floats", "rndd (8) r1<1>:f r2<8;8,1>:d", "rndd (8) r1<1>:f r2<8;8,1>:f"},
      {"only dwords", "bfrev (8) r1<1>:ud r2<8;8,1>:uw", "bfrev (8) r1<1>:ud r2<8;8,1>:ud"},
      {"no source modifiers", "cbit (8) r1<1>:ud -r2<8;8,1>:ud", "cbit (8) r1<1>:ud r2<8;8,1>:ud"},
      {"no absolute", "not (8) r1<1>:d (abs)r2<8;8,1>:d", "not (8) r1<1>:d ~r2<8;8,1>:d"},
      {"does not saturate", "or (8) (sat)r1<1>:d r2<8;8,1>:d 1:d", "add (8) (sat)r1<1>:d r2<8;8,1>:d 1:d"},
      {"no condition", "fbl (8) (eq)f0.0 r1<1>:ud r2<8;8,1>:ud", "mov (8) (eq)f0.0 r1<1>:ud r2<8;8,1>:ud"},
      {"needs a condition", "cmp (8) null<1>:d r2<8;8,1>:d 0:d", "cmp (8) (eq)f0.0 null<1>:d r2<8;8,1>:d 0:d"},
      {"csel takes no", "(f0.0) csel (8) (lt)f0.0 r1<1>:f r2<2;1>:f r2<2;1>:f r2<1>:f",
       "csel (8) (lt)f0.0 r1<1>:f r2<2;1>:f r2<2;1>:f r2<1>:f"},
      {"not both", "(f0.0) sel (8) (lt)f0.0 r1<1>:d r2<8;8,1>:d 0:d", "(f0.0) sel (8) r1<1>:d r2<8;8,1>:d 0:d"},
      {"only direct general", "math.inv (8) r1<1>:f acc0<8;8,1>:f", "mov (8) r1<1>:f acc0<8;8,1>:f"},
      {"function takes only floats", "math.inv (8) r1<1>:d r2<8;8,1>:d", "math.inv (8) r1<1>:hf r2<8;8,1>:hf"},
      {"takes only dwords", "math.irem (8) r1<1>:w r2<8;8,1>:w 3:w", "math.irem (8) r1<1>:d r2<8;8,1>:d 3:d"},
      {"no source modifiers", "math.irem (8) r1<1>:d -r2<8;8,1>:d 3:d", "math.irem (8) r1<1>:d r2<8;8,1>:d 3:d"},
      {"at most 8", "math.irem (16) r1<1>:d r4<8;8,1>:d 3:d", "math.irem (8) r1<1>:d r4<8;8,1>:d 3:d"},
  });
}

TEST(ValidatorTest, RegisterFiles) {
  Check(hw::kGen12Lp, {
      {"source is null", "mov (8) r1<1>:d null<0;1,0>:d", "mov (8) null<1>:d r1<0;1,0>:d"},
      {"must be the first", "add (8) r1<1>:d r2<8;8,1>:d a0<8;8,1>:d", "add (8) r1<1>:d r2<8;8,1>:d acc0<8;8,1>:d"},
      {"only one source", "mad (8) r1<1>:d 1:w r3<8;1>:d 2:w", "mad (8) r1<1>:d 1:w r3<8;1>:d r2<1>:w"},
      {"has 16 bits", "mad (8) r1<1>:d 1:d r3<8;1>:d r2<1>:w", "mad (8) r1<1>:d 1:w r3<8;1>:d r2<1>:w"},
      {"third source", "mad (8) r1<1>:f r2<8;1>:f r3<8;1>:f acc0<1>:f", "mad (8) r1<1>:f acc0<8;1>:f r3<8;1>:f r2<1>:f"},
  });
  Instruction negated = Parse(hw::kGen9, "mov (1) r1<1>:d 1:d")->at(0);
  negated.sources[0].negate = true;
  EXPECT_EQ(Validate(hw::kGen9, negated).message(), "an immediate takes no modifiers");
}
// clang-format on

}  // namespace
}  // namespace heddle::gen
