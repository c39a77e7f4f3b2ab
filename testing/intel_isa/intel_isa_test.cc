// HEDDLE_TEST_KERNELS names more OpenCL C files, separated by spaces, and HEDDLE_TEST_SEEDS asks for more random
// rounds.
#include <cstdlib>

#include "absl/strings/str_split.h"
#include "gpu_hw/product.h"
#include "gtest/gtest.h"
#include "isa_backend/gen/isa/decoder.h"
#include "isa_backend/gen/isa/encoder.h"
#include "isa_backend/gen/isa/printer.h"
#include "isa_backend/gen/isa/random_instruction.h"
#include "isa_backend/gen/isa/validator.h"
#include "testing/intel_isa/intel_tools.h"

namespace heddle::gen {
namespace {

std::string Environment(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value ? value : otherwise;
}

class IntelIsaTest : public testing::TestWithParam<const char*> {
 protected:
  std::vector<std::byte> Encoded(std::span<const Instruction> instructions) const {
    std::vector<std::byte> code;
    for (const Instruction& instruction : instructions) {
      EXPECT_EQ(Encode(generation_, instruction, code), absl::OkStatus()) << Print(generation_, instruction);
    }
    return code;
  }

  void ExpectBits(std::span<const Instruction> instructions, std::span<const std::byte> theirs) const {
    for (const Instruction& instruction : instructions) {
      ASSERT_GE(theirs.size(), instruction.Bytes());
      std::vector<std::byte> expected(theirs.begin(), theirs.begin() + instruction.Bytes());
      // For Gen8, Intel's compiler gives a payload a region, which means nothing. Its assembler does not.
      if (generation_.id == hw::GenerationId::kGen8 && instruction.opcode == Opcode::kSend) expected[10] = std::byte{0};
      EXPECT_EQ(Encoded({&instruction, 1}), expected) << Print(generation_, instruction);
      theirs = theirs.subspan(instruction.Bytes());
    }
    EXPECT_EQ(std::ranges::count(theirs, std::byte{0}), std::ssize(theirs));
  }

  void ExpectText(std::span<const Instruction> instructions, std::span<const std::byte> code) const {
    const auto theirs = IgaDisassemble(generation_, code);
    ASSERT_TRUE(theirs.ok()) << theirs.status();
    ASSERT_EQ(theirs->size(), instructions.size());
    for (size_t i = 0; i < instructions.size(); ++i) EXPECT_EQ(Print(generation_, instructions[i]), theirs->at(i));
  }

  const hw::Generation& generation_ = *hw::FindProduct(GetParam())->generation;
};

class OclocTest : public IntelIsaTest {};

TEST_P(OclocTest, OutputDecodesValidatesAndEncodesToTheSameBits) {
  const std::string paths = "testing/intel_isa/variety.cl " + Environment("HEDDLE_TEST_KERNELS", "");
  size_t count = 0;
  for (const absl::string_view path : absl::StrSplit(paths, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
    SCOPED_TRACE(path);
    const auto kernels = OclocCompile(GetParam(), std::string(path));
    EXPECT_TRUE(kernels.ok()) << kernels.status();
    for (const std::vector<std::byte>& code : kernels.value_or(std::vector<std::vector<std::byte>>())) {
      const auto instructions = DecodeAll(generation_, code);
      ASSERT_TRUE(instructions.ok()) << instructions.status();
      for (const Instruction& instruction : *instructions) {
        EXPECT_EQ(Validate(generation_, instruction), absl::OkStatus()) << Print(generation_, instruction);
        ++count;
      }
      ExpectBits(*instructions, code);
      ExpectText(*instructions, code);
    }
  }
  EXPECT_GT(count, 500u);
  std::cout << count << " instructions\n";
}

TEST_P(IntelIsaTest, RandomInstructionsAgreeWithIgaBothWays) {
  for (int seed = std::stoi(Environment("HEDDLE_TEST_SEEDS", "1")); seed > 0; --seed) {
    const std::vector<Instruction> instructions = RandomInstructions(generation_, seed, 5000);
    ExpectText(instructions, Encoded(instructions));

    const auto theirs = IgaAssemble(generation_, PrintKernel(generation_, instructions));
    ASSERT_TRUE(theirs.ok()) << theirs.status();
    ExpectBits(instructions, *theirs);
  }
}

constexpr auto kNameOf = [](const auto& test) { return std::string(test.param); };
INSTANTIATE_TEST_SUITE_P(Devices, IntelIsaTest, testing::Values("hsw", "bdw", "skl", "icllp", "tgllp"), kNameOf);
INSTANTIATE_TEST_SUITE_P(Devices, OclocTest, testing::Values("bdw", "skl", "icllp", "tgllp"), kNameOf);

}  // namespace
}  // namespace heddle::gen
