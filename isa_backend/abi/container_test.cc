#include "isa_backend/abi/container.h"

#include "gtest/gtest.h"
#include "platform/elf/elf_file.h"

namespace heddle {
namespace {

ProgramBinary Sample() {
  const KernelAbi kernel = {.name = "k",
                            .attributes = "vec_type_hint(int)",
                            .arguments = {{ArgumentKind::kConstant, 96, 8, false, "in", "float*", true, true, false},
                                          {ArgumentKind::kValue, 104, 2, true, "n", "short", false, false, true}},
                            .argument_block_bytes = 128,
                            .required_local_size = Extent{8, 4, 1},
                            .required_sub_group_size = 8,
                            .sub_group_size = 16,
                            .local_bytes = 300,
                            .private_bytes = uint64_t{1} << 40,
                            .uses_printf = true,
                            .observes_groups = false,
                            .uses_program_variables = true,
                            .allows_non_uniform_groups = true};
  return {.kind = BinaryKind::kExecutable,
          .architecture = Architecture::kNvptx,
          .bitcode = std::string("BC\0\1", 4),
          .kernels = {kernel},
          .printf_strings = {"%d\n", ""},
          .native_code = {{"code", 32, Extent{64, 2, 1}, 5, 7}},
          .native_target = "tag",
          .variables = {100, "initial value", {5}}};
}

TEST(Container, RoundTripsEveryField) { EXPECT_EQ(*ReadContainer(WriteContainer(Sample())), Sample()); }

TEST(Container, RefusesValuesThatTheRuntimeWouldIndexOrDivideBy) {
  const auto is_read_after = [](void (*change)(KernelAbi&)) {
    ProgramBinary program = Sample();
    change(program.kernels[0]);
    return ReadContainer(WriteContainer(program)).ok();
  };
  EXPECT_FALSE(is_read_after([](KernelAbi& kernel) { kernel.sub_group_size = 0; }));
  EXPECT_FALSE(is_read_after([](KernelAbi& kernel) { kernel.arguments[0].image_type = ImageType{6}; }));
  EXPECT_FALSE(is_read_after([](KernelAbi& kernel) { kernel.arguments[0].image_access = ImageAccess{3}; }));
}

TEST(Container, NoticesAnyDamage) {
  const std::string bytes = WriteContainer(Sample());
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 1 << at % 7;
    EXPECT_FALSE(ReadContainer(damaged).ok()) << at;
    EXPECT_FALSE(ReadContainer(bytes.substr(0, at)).ok()) << at;
  }
}

TEST(Container, RefusesForeignFiles) {
  EXPECT_EQ(ReadContainer(elf::Write({.sections = {{".text", "code"}}})).status().message(),
            "not a Heddle program binary");
  EXPECT_FALSE(ReadContainer("kernel void k() {}").ok());
}

TEST(Container, RefusesAnArgumentOutsideItsBlock) {
  ProgramBinary program = Sample();
  program.kernels[0].arguments[0].offset = 124;
  EXPECT_FALSE(ReadContainer(WriteContainer(program)).ok());
}

TEST(Container, RefusesAPointerOutsideTheVariables) {
  ProgramBinary program = Sample();
  program.variables.pointers = {6};
  EXPECT_FALSE(ReadContainer(WriteContainer(program)).ok());
}

// Files in the field hold these bytes. A change may only add to the end of a record.
TEST(Container, KeepsItsLayout) {
  const ProgramBinary program = {.kind = BinaryKind::kLibrary, .printf_strings = {"ab"}, .native_target = "t"};
  const std::string bytes = WriteContainer(program);
  const std::string_view description = elf::Read(bytes)->Find(".heddle.program")->contents;
  EXPECT_EQ(description[0], 1);
  EXPECT_TRUE(description.substr(2).starts_with(std::string_view("\1\0\0\1\2ab\1t\0", 10)));
}

}  // namespace
}  // namespace heddle
