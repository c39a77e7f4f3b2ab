// The quick, repeatable share of fuzzing: mutate_seeds COUNT SEED_FILE... runs each seed and COUNT mutations of it.

#include <random>
#include <span>
#include <string>

#include "platform/os/files.h"
#include "testing/parsers/fuzzer.h"

namespace heddle {
namespace {

void Mutate(std::string& bytes, std::mt19937& random) {
  if (bytes.empty()) return;
  const size_t at = random() % bytes.size();
  const size_t other = random() % bytes.size();
  switch (random() % 8) {
    case 0:
      bytes.erase(at, 1U << random() % 6);
      break;
    case 1:
      bytes.insert(at, bytes.substr(other, 1U << random() % 6));
      break;
    case 2:
      bytes[at] = random();
      break;
    case 3:
    case 4:
      bytes[at] = bytes[other];
      break;
    default:
      bytes[at] ^= 1 << random() % 8;
  }
}

void FuzzSeed(const char* path, int count) {
  const absl::StatusOr<std::string> seed = os::ReadFile(path);
  Require(seed.ok(), "the seed can be read");
  FuzzOne(*seed);
  for (int number = 0; number < count; ++number) {
    std::fprintf(stderr, "%s %d\r", path, number);
    std::mt19937 random(number);
    std::string input = *seed;
    for (int edits = 1 + number % 3; edits > 0; --edits) Mutate(input, random);
    FuzzOne(input);
  }
}

}  // namespace
}  // namespace heddle

int main(int argc, char** argv) {
  heddle::Require(argc > 2, "there are seeds");
  for (const char* path : std::span(argv + 2, argv + argc)) heddle::FuzzSeed(path, std::stoi(argv[1]));
}
