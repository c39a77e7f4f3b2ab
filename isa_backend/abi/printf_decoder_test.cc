#include "isa_backend/abi/printf_decoder.h"

#include <cmath>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "isa_backend/abi/printf_buffer.h"

namespace heddle {
namespace {

template <typename T>
std::string BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T, typename... Rest>
std::string Argument(PrintfArgumentKind kind, T first, Rest... rest) {
  std::string bytes = BytesOf(PrintfArgumentHeader{kind, sizeof(T), 1 + sizeof...(Rest)}) + BytesOf(first);
  ((bytes += BytesOf<T>(rest)), ...);
  return bytes + std::string(-bytes.size() % 4, '\0');
}

std::string Integer(auto... lanes) { return Argument(PrintfArgumentKind::kInteger, lanes...); }
std::string Float(auto... lanes) { return Argument(PrintfArgumentKind::kFloat, lanes...); }
std::string String(uint32_t index) { return Argument(PrintfArgumentKind::kString, index); }

std::string Record(const std::string& arguments) {
  return BytesOf(PrintfRecordHeader{static_cast<uint32_t>(sizeof(PrintfRecordHeader) + arguments.size()), 0}) +
         arguments;
}

std::string Format(const std::string& format, const std::string& arguments) {
  return DecodePrintf(Record(arguments), std::vector<std::string>{format, "text"});
}

TEST(PrintfDecoder, FormatsScalarsAsCDoes) {
  EXPECT_EQ(Format("%+05d|%#x|%c|%u", Integer(42) + Integer(255) + Integer(int{'z'}) + Integer(-1)),
            "+0042|0xff|z|4294967295");
  EXPECT_EQ(Format("%hhd %hu %ld", Integer(255) + Integer(-1) + Integer(int64_t{-1} << 40)), "-1 65535 -1099511627776");
  EXPECT_EQ(Format("%.2f %10.3e %a %F", Float(1.5F) + Float(-1234.56) + Float(0.5) + Float(INFINITY)),
            "1.50 -1.235e+03 0x1p-1 INF");
  EXPECT_EQ(Format("%-6s|%.2s|%s|100%%", String(1) + String(1) + String(kUnknownPrintfString)),
            "text  |te|(null)|100%");
  EXPECT_EQ(Format("%p", Argument(PrintfArgumentKind::kPointer, uint64_t{0xabc})), "0xabc");
}

TEST(PrintfDecoder, FormatsVectors) {
  EXPECT_EQ(Format("%2.2v4hlf", Float(1.0F, 2.0F, 3.0F, 4.0F)), "1.00,2.00,3.00,4.00");
  EXPECT_EQ(Format("%#v3hhx %d", Integer(uint8_t{0xfa}, 0xfb, 0xfc) + Integer(7)), "0xfa,0xfb,0xfc 7");
  EXPECT_EQ(Format("%v2hd", Integer(int16_t{-2}, 3)), "-2,3");
  EXPECT_EQ(Format("%v2hg", Float(uint16_t{0x3e00}, 0xc000)), "1.5,-2");
}

TEST(PrintfDecoder, PrintsAConversionThatDoesNotFitAsWritten) {
  EXPECT_EQ(Format("%n %f %v4d %d %", Integer(1) + Integer(2) + Integer(3)), "%n %f %v4d %d %");
  EXPECT_EQ(Format("%999999999d", Integer(1)), "%999999999d");
}

TEST(PrintfDecoder, StopsWhereTheBufferOverflowed) {
  const std::vector<std::string> strings = {"%d;"};
  const std::string two = Record(Integer(1)) + Record(Integer(2));
  EXPECT_EQ(DecodePrintf(two + std::string(8, '\0') + two, strings), "1;2;");
  EXPECT_EQ(DecodePrintf(two.substr(0, two.size() - 4), strings), "1;");
}

TEST(PrintfDecoder, KeepsLiteralTextWhateverTheArgumentsHold) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string arguments(random() % 40, '\0');
    for (char& byte : arguments) byte = static_cast<char>(random() % 9);
    EXPECT_TRUE(Format("%v8hld %s %g end", arguments).ends_with(" end"));
  }
}

}  // namespace
}  // namespace heddle
