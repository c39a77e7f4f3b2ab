// Presents each of piglit's OpenCL tests, and each file in cases/, as a GoogleTest test.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "platform/os/files.h"
#include "testing/shell.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;

const fs::path kPiglit = "/usr/lib/x86_64-linux-gnu/piglit";
const fs::path kHere = "testing/piglit";

// From the test's full name to the reason why it fails. PIGLIT_EXCEPTIONS may list other files, for another driver.
std::map<std::string, std::string> ReadExceptions() {
  std::map<std::string, std::string> exceptions;
  const char* const paths = std::getenv("PIGLIT_EXCEPTIONS");
  for (const absl::string_view path : absl::StrSplit(paths ? paths : "testing/piglit/exceptions.txt", ' ')) {
    std::ifstream file{std::string(path)};
    for (std::string line; std::getline(file, line);) {
      if (!line.empty() && line[0] != '#') exceptions.insert(absl::StrSplit(line, absl::MaxSplits(": ", 1)));
    }
  }
  return exceptions;
}

std::string MarkedLines(const std::string& output) {
  std::string lines;
  for (absl::string_view line : absl::StrSplit(output, '\n')) {
    if (absl::StartsWith(line, "@")) absl::StrAppend(&lines, line, "\n");
  }
  return lines;
}

class PiglitTest : public testing::Test {
 public:
  PiglitTest(std::string command, fs::path file) : command_(std::move(command)), file_(std::move(file)) {}

  void TestBody() override {
    static const std::map<std::string, std::string> kExceptions = ReadExceptions();
    const testing::TestInfo& info = *testing::UnitTest::GetInstance()->current_test_info();
    const std::string suite = info.test_suite_name();
    const ShellResult result = RunShell(command_);
    const auto is = [&](const char* verdict) {
      return result.exit_code == 0 &&
             absl::StrContains(result.output, absl::StrCat(R"(PIGLIT: {"result": ")", verdict));
    };

    if (const auto exception = kExceptions.find(suite + "." + info.name()); exception != kExceptions.end()) {
      ASSERT_FALSE(is("pass") || is("skip")) << "it no longer fails; remove it from exceptions.txt";
      GTEST_SKIP() << "fails as expected: " << exception->second;
    }
    if (const auto doubt = kExceptions.find("?" + suite + "." + info.name());
        doubt != kExceptions.end() && !is("pass")) {
      GTEST_SKIP() << "fails as it may: " << doubt->second;
    }
    if (is("skip") && suite != "cases") GTEST_SKIP() << "needs a feature that the device does not advertise";
    ASSERT_TRUE(is("pass")) << command_ << "\n" << result.output.substr(0, 4000);
    if (const auto printed = os::ReadFile(fs::path(file_).replace_extension(".stdout")); printed.ok()) {
      EXPECT_EQ(MarkedLines(result.output), *printed);
    }
  }

 private:
  std::string command_;
  fs::path file_;
};

// GoogleTest's filters give a meaning to dashes.
void Register(const char* suite, std::string name, const std::string& command, const fs::path& file) {
  std::ranges::replace_if(name, [](char c) { return !absl::ascii_isalnum(c); }, '_');
  testing::RegisterTest(suite, name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [=]() -> testing::Test* { return new PiglitTest(command, file); });
}

std::set<fs::path> FilesUnder(const fs::path& directory) { return {fs::recursive_directory_iterator(directory), {}}; }

void RegisterExecutables(const char* suite) {
  const std::string prefix = absl::StrCat("cl-", suite, "-");
  for (const fs::path& file : FilesUnder(kPiglit / "bin")) {
    const std::string name = file.filename();
    if (name.starts_with(prefix) && name != "cl-program-tester")
      Register(suite, name.substr(prefix.size()), file, file);
  }
}

void RegisterPrograms(const char* suite, const fs::path& directory) {
  for (const fs::path& file : FilesUnder(directory)) {
    if (file.extension() != ".cl" && file.extension() != ".program_test") continue;
    Register(suite, file.lexically_relative(directory).replace_extension(),
             absl::StrCat((kPiglit / "bin/cl-program-tester").string(), " '", file.string(), "'"), file);
  }
}

}  // namespace
}  // namespace heddle

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (const char* suite : {"api", "custom", "program"}) heddle::RegisterExecutables(suite);
  heddle::RegisterPrograms("cases", heddle::kHere / "cases");
  heddle::RegisterPrograms("build", heddle::kPiglit / "tests/cl/program/build");
  heddle::RegisterPrograms("execute", heddle::kPiglit / "tests/cl/program/execute");
  heddle::RegisterPrograms("generated", heddle::kPiglit / "generated_tests/cl");
  return RUN_ALL_TESTS();
}
