#include "isa_backend/spirv/reader.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "isa_backend/builtins/linker.h"
#include "isa_backend/frontend/kernels.h"
#include "isa_backend/frontend/test_target.h"
#include "isa_backend/spirv/binary.h"
#include "isa_backend/spirv/sample.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Verifier.h"

namespace heddle::spirv {
namespace {

using ::testing::HasSubstr;

class Spirv : public ::testing::Test {
 protected:
  int64_t Answer(const std::string& bytes) {
    return Read(context, bytes).value()->getNamedGlobal("answer")->getInitializer()->getUniqueInteger().getSExtValue();
  }

  static absl::StatusOr<std::string> Set(const std::string& bytes, uint32_t id, std::string_view value) {
    return Binary::Parse(bytes)->Specialised(id, value);
  }

  llvm::LLVMContext context;
  std::string sample{embedded::SampleSpirv()};
};

TEST_F(Spirv, GivesWhatTheOtherFrontEndWould) {
  const auto module = Read(context, sample);
  ASSERT_TRUE(module.ok()) << module.status();
  for (const char* builtin : {"_Z13get_global_idj", "_Z15get_global_sizej", "_Z3maxjj", "_Z21convert_uchar_sat_rtpf",
                              "_Z6vload4mPU3AS1f", "_Z29work_group_scan_inclusive_addi"}) {
    EXPECT_TRUE((*module)->getFunction(builtin)) << builtin;
  }
  const KernelAbi abi = frontend::DescribeKernels(**module, frontend::TestTarget()).value().at(0);
  EXPECT_EQ(abi.name, "k");
  EXPECT_EQ(abi.required_local_size, (Extent{4, 2, 1}));
  EXPECT_EQ(abi.arguments.at(0).kind, ArgumentKind::kGlobal);
  EXPECT_EQ(abi.arguments.at(1).size, 12u);
  EXPECT_EQ(builtins::LinkBuiltins(**module, frontend::TestTarget()), absl::OkStatus());
}

TEST_F(Spirv, SpecialisationReachesDerivedConstants) {
  EXPECT_EQ(Answer(sample), 6);
  const std::string ten = Set(sample, 7, {"\x0a\0\0\0", 4}).value();
  EXPECT_EQ(Answer(ten), 20);
  EXPECT_EQ(Answer(Set(ten, 8, "\x01").value()), -20);
  EXPECT_TRUE(absl::IsNotFound(Set(sample, 9, "\x01").status()));
  EXPECT_TRUE(absl::IsInvalidArgument(Set(sample, 7, "\x01").status()));
}

TEST_F(Spirv, ReadsEitherByteOrder) {
  for (auto word = sample.begin(); word != sample.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(Answer(sample), 6);
}

TEST_F(Spirv, NamesWhatIsWrong) {
  EXPECT_THAT(Read(context, sample.substr(0, sample.size() - 4)).status().ToString(),
              HasSubstr("ends inside a function"));
  EXPECT_THAT(Read(context, sample.substr(0, 24)).status().ToString(), HasSubstr("cut short"));
  sample[5] = 6;
  EXPECT_THAT(Read(context, sample).status().ToString(), HasSubstr("SPIR-V 1.6"));
}

TEST_F(Spirv, DamagedModulesAreRefusedOrValid) {
  std::mt19937 random(1);
  int refused = 0;
  constexpr int kTrials = 2000;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::string damaged = sample;
    // The low bytes of a word hold an id or an opcode.
    const size_t word = 4 * (random() % (sample.size() / 4));
    damaged[word] = static_cast<char>(random() % (trial % 2 ? 80 : 256));
    if (trial % 8 == 0) damaged[word + 1] = 1;
    const auto module = Read(context, damaged);
    refused += !module.ok();
    if (!module.ok() || !frontend::DescribeKernels(**module, frontend::TestTarget()).ok()) continue;
    if (!builtins::LinkBuiltins(**module, frontend::TestTarget()).ok()) continue;
    ASSERT_FALSE(llvm::verifyModule(**module, &llvm::errs())) << "trial " << trial;
  }
  EXPECT_GT(refused, kTrials / 2);
}

}  // namespace
}  // namespace heddle::spirv
