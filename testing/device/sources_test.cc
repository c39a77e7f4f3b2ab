// Sources as editors really save them.

#include <filesystem>

#include "absl/strings/str_replace.h"
#include "platform/os/files.h"
#include "testing/device/fixture.h"

namespace heddle {
namespace {

constexpr char kByteOrderMark[] = "\xEF\xBB\xBF";
constexpr char kHeader[] = "#pragma once\n#define SUM(a, b) \\\n  ((a) + (b))\n";
constexpr char kKernel[] = "kernel void k(global int* out) {\n  out[0] = SUM(40, 2);\n  out[1] = __LINE__;\n}\n";

// With a byte order mark, CRLF and comments in Latin-1.
std::string Untidy(const std::string& text) {
  return kByteOrderMark +
         absl::StrReplaceAll(text, {{";\n", "; // caf\xE9\r\n"}, {"{\n", "{ /* \xA9 */\r\n"}, {"\n", "\r\n"}});
}

class Sources : public DeviceTest {
 protected:
  cl_program FromPieces(const std::vector<std::string>& pieces) {
    std::vector<const char*> strings;
    Sizes lengths;
    for (const std::string& piece : pieces) strings.push_back(piece.data()), lengths.push_back(piece.size());
    return Create(clCreateProgramWithSource, context, pieces.size(), strings.data(), lengths.data());
  }

  Ints Run(cl_program program, const std::string& options = "") {
    EXPECT_CL(clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr));
    EXPECT_EQ(BuildLog(program), "");
    cl_kernel kernel = Create(clCreateKernel, program, "k");
    cl_mem out = Upload({0, 0});
    SetArguments(kernel, out);
    EXPECT_CL(Launch(kernel, {1}));
    return Download(out);
  }
};

TEST_F(Sources, EachPieceMayBeAnUntidyFile) {
  const std::string header = absl::StrReplaceAll(kHeader, {{"#pragma once", ""}});
  EXPECT_EQ(Run(FromPieces({header, kKernel})), (Ints{42, 6}));
  EXPECT_EQ(Run(FromPieces({Untidy(header), Untidy(kKernel)})), (Ints{42, 6}));
}

TEST_F(Sources, HeadersMayBeUntidyAndLieUnderAnyName) {
  for (const char* name : {"mes donn\xC3\xA9"
                           "es",
                           "Latin \xE9"}) {
    const std::string directory = testing::TempDir() + "/" + name, header = std::string(name) + ".h";
    std::filesystem::create_directories(directory);
    ASSERT_TRUE(os::WriteFile(std::filesystem::path(directory) / header, Untidy(kHeader)).ok());
    cl_program program = FromPieces({Untidy("#include \"" + header + "\"\n" + kKernel)});
    // Options read from a file keep its line ends.
    EXPECT_EQ(Run(program, "-I \"" + directory + "\"\r\n-Werror\r\n"), (Ints{42, 4}));
  }
}

TEST_F(Sources, Utf16IsNamedAsTheCause) {
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string(kKernel)) wide += {letter, '\0'};
  cl_program program = FromPieces({wide});
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(BuildLog(program), testing::HasSubstr("UTF-16"));
}

}  // namespace
}  // namespace heddle
