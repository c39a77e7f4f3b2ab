#include "isa_backend/abi/record_stream.h"

#include "gtest/gtest.h"

namespace heddle {

struct OldRecord {
  uint8_t small = 0;
};

struct NewRecord {
  uint32_t small = 0;
  std::string added = "default";
};

template <>
struct Fields<OldRecord> {
  static auto Of(auto& r) { return std::tie(r.small); }
};

template <>
struct Fields<NewRecord> {
  static auto Of(auto& r) { return std::tie(r.small, r.added); }
};

namespace {

template <typename To, typename From>
std::optional<To> Convey(const From& value) {
  RecordWriter writer;
  writer.Put(value);
  To result{};
  return RecordReader(writer.bytes()).Get(result) ? std::optional(result) : std::nullopt;
}

TEST(RecordStream, MissingFieldsKeepTheirDefaults) {
  const NewRecord record = Convey<NewRecord>(OldRecord{200}).value();
  EXPECT_EQ(record.small, 200);
  EXPECT_EQ(record.added, "default");
}

TEST(RecordStream, UnknownFieldsAreSkipped) {
  EXPECT_EQ(Convey<std::vector<OldRecord>>(std::vector<NewRecord>{{1, "x"}, {2, "y"}}).value().at(1).small, 2);
}

TEST(RecordStream, RefusesValuesThatDoNotFit) {
  EXPECT_EQ(Convey<uint64_t>(UINT64_MAX), UINT64_MAX);
  EXPECT_EQ(Convey<uint8_t>(256), std::nullopt);
  EXPECT_EQ(Convey<bool>(2), std::nullopt);
  EXPECT_EQ(Convey<std::string>(5), std::nullopt);
  EXPECT_EQ(Convey<std::vector<int>>(UINT64_MAX), std::nullopt);
}

}  // namespace
}  // namespace heddle
