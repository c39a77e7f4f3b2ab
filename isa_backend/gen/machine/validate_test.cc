#include "isa_backend/gen/machine/validate.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "isa_backend/gen/machine/allocate.h"
#include "isa_backend/gen/machine/builder.h"

namespace heddle::gen::machine {
namespace {

using testing::HasSubstr;

// A valid program, which each test breaks in one way. Lanes take block 1 or block 2, and meet in block 3.
class ValidateTest : public testing::Test {
 protected:
  ValidateTest() {
    program.blocks = {{.exit = {.targets = {1, 2}, .is_masked = true}},
                      {.exit = {.targets = {3}, .is_masked = true}},
                      {.exit = {{3}}},
                      {}};
    builder.Move(early, Ref::Dword(1));
    builder.Compute(Opcode::kCmp, builder.Discard(Type::kD, false), early, Ref::Dword(0)).condition = Condition::kEqual;
    builder.EnterBlock(1, 1);
    builder.Move(inner, Ref::Dword(2));
    builder.Move(result, inner);
    builder.EnterBlock(2, 2);
    builder.Move(result, early);
    builder.EnterBlock(3, 3);
    const Element parts[] = {{result}, {result}};
    payload = builder.Payload(parts, 16, false);
    builder.Append({.action = Action::kSend,
                    .sources = {result, payload},
                    .request = {.first_payload_registers = 2, .second_payload_registers = 4, .lanes = 16}},
                   false);
    EXPECT_TRUE(AllocateRegisters(program, hw::kRegisterCount));
    EXPECT_EQ(ValidateAllocation(program), absl::OkStatus());
  }

  std::string Fault() const { return std::string(ValidateProgram(program, "testing").message()); }
  std::string AllocationFault() const { return std::string(ValidateAllocation(program).message()); }
  std::optional<uint16_t>& AddressOf(const Ref& ref) { return program.variables[ref.variable].address; }

  Program program{hw::kGen9, 16};
  Builder builder{program};
  const Ref early = builder.Temporary(Type::kD, false);
  const Ref inner = builder.Temporary(Type::kD, false);
  const Ref result = builder.Temporary(Type::kD, false);
  Ref payload;
};

TEST_F(ValidateTest, FindsBadTargets) {
  program.blocks[2].exit.targets = {};
  EXPECT_EQ(Fault(), "invalid machine IR after testing: block 2 has 0 targets");
  program.blocks[2].exit.targets = {4};
  EXPECT_THAT(Fault(), HasSubstr("branches out of the program"));
  program.blocks[2].exit.targets = {1};
  EXPECT_THAT(Fault(), HasSubstr("ends no such loop"));
  program.loops = {{.first = 1, .last = 3}};
  EXPECT_THAT(Fault(), HasSubstr("no loop can span"));
}

TEST_F(ValidateTest, FindsAJumpOverWaitingLanes) {
  program.blocks[1].exit.is_masked = false;
  EXPECT_THAT(Fault(), HasSubstr("block 1 jumps over the lanes that wait at block 2"));
}

TEST_F(ValidateTest, FindsOperandsOutOfRange) {
  Op& move = program.blocks[2].ops.front();
  move.sources[0].offset = 4;
  EXPECT_THAT(Fault(), HasSubstr("ends past variable 1"));
  move.sources[0].variable = 99;
  EXPECT_THAT(Fault(), HasSubstr("there is no variable 99"));
  move.channels = 32;
  EXPECT_THAT(Fault(), HasSubstr("has 32 channels"));
}

TEST_F(ValidateTest, FindsAMessageLongerThanItsPayload) {
  ++program.blocks[3].ops.back().request.second_payload_registers;
  EXPECT_THAT(Fault(), HasSubstr("ends past variable 4"));
}

TEST_F(ValidateTest, FindsAVariableThatOnePathLeavesUnwritten) {
  program.blocks[2].ops.clear();
  EXPECT_THAT(Fault(), HasSubstr("variable 3 is read before it is written"));
}

TEST_F(ValidateTest, FindsBadFlags) {
  program.blocks[1].ops.front().predicate = Predicate::kNormal;
  EXPECT_THAT(Fault(), HasSubstr("flag 0 is read before it is written"));
  program.blocks[0].exit.flag = 1;
  EXPECT_THAT(Fault(), HasSubstr("flag 1 decides a branch"));
  program.blocks[0].ops.back().flag = 4;
  EXPECT_THAT(Fault(), HasSubstr("there is no flag 4"));
}

TEST_F(ValidateTest, FindsBadAddresses) {
  for (const std::optional<uint16_t> address : {std::optional<uint16_t>(), {4096}, {4000}}) {
    AddressOf(inner) = address;
    EXPECT_THAT(AllocationFault(), HasSubstr("variable 2 has no proper address"));
  }
}

TEST_F(ValidateTest, LetsAResultReplaceItsLastOperandButNotTheHeader) {
  AddressOf(inner) = AddressOf(result);
  EXPECT_EQ(AllocationFault(), "");
  AddressOf(inner) = 0;
  EXPECT_THAT(AllocationFault(), HasSubstr("live variables 0 and 2 share a register"));
}

TEST_F(ValidateTest, FindsAWriteOverWhatParkedLanesNeed) {
  AddressOf(inner) = AddressOf(early);
  EXPECT_THAT(AllocationFault(), HasSubstr("live variables 1 and 2 share a register"));
  program.blocks[0].exit.is_masked = false;
  EXPECT_EQ(AllocationFault(), "");
}

TEST_F(ValidateTest, FindsAWriteBetweenThePiecesOfAPayload) {
  std::vector<Op>& ops = program.blocks[3].ops;
  ops.insert(ops.begin() + 1, program.blocks[1].ops.front());
  AddressOf(inner) = AddressOf(payload);
  EXPECT_THAT(AllocationFault(), HasSubstr("live variables 4 and 2 share a register"));
}

}  // namespace
}  // namespace heddle::gen::machine
