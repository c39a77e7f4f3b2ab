#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>

#include "isa_backend/abi/printf_buffer.h"
#include "isa_backend/builtins/testing/host_program.h"

namespace heddle::builtins {
namespace {

using ::testing::ElementsAre;

uint32_t Argument(PrintfArgumentKind kind, uint8_t element_bytes, uint16_t element_count = 1) {
  return std::bit_cast<uint32_t>(PrintfArgumentHeader{kind, element_bytes, element_count});
}

class Printf : public ::testing::Test {
 protected:
  // Returns what `statements` return, with x set to 1.
  int Run(const std::string& statements, uint32_t capacity) {
    const HostProgram program(HostLevels().front(),
                              R"(
        global uchar* global buffer;
        global uchar* fake__heddle_printf_buffer(void) { return buffer; }
        constant char* constant names[] = {"zero", "one"};
        int run(global uchar* p, int x) { buffer = p; )" +
                                  statements + "}",
                              "-cl-std=CL2.0 -w");
    strings = program.printf_strings();
    buffer.assign(2 + capacity / 4, 0xcccccccc);
    buffer[0] = capacity;
    buffer[1] = 0;
    return program.Run<int>(buffer.data(), 1);
  }

  std::vector<uint32_t> buffer;
  std::vector<std::string> strings;
};

TEST_F(Printf, RecordsDescribeEachArgument) {
  using enum PrintfArgumentKind;
  EXPECT_EQ(Run(R"(return printf("%% %d %v3hhx %f %p", (char)-x, (uchar3)(1, 2, 3), 1.0f, (constant char*)16);)", 48),
            0);
  EXPECT_THAT(strings, ElementsAre("%% %d %v3hhx %f %p"));
  EXPECT_THAT(buffer, ElementsAre(48, 48, 48, 0, Argument(kInteger, 4), -1, Argument(kInteger, 1, 3), 0xcc030201,
                                  Argument(kFloat, 8), 0, 0x3ff00000, Argument(kPointer, 8), 16, 0));
}

TEST_F(Printf, StringsMayComeThroughVariablesAndTables) {
  Run(R"(constant char* format = x ? "a%s%s%s" : "b"; return printf(format, names[x], "literal" + 3, (constant char*)0);)",
      32);
  EXPECT_EQ(strings.at(buffer[3]), "a%s%s%s");
  EXPECT_EQ(strings.at(buffer[5]), "one");
  EXPECT_EQ(strings.at(buffer[7]), "eral");
  EXPECT_EQ(buffer[9], kUnknownPrintfString);
}

TEST_F(Printf, OverflowEndsTheRecordsAndStopsCounting) {
  EXPECT_EQ(Run(R"(int sum = 0; for (int i = 0; i < 9; ++i) sum += printf("x"); return sum;)", 20), -7);
  EXPECT_THAT(buffer, ElementsAre(20, 24, 8, 0, 8, 0, 0));
}

}  // namespace
}  // namespace heddle::builtins
