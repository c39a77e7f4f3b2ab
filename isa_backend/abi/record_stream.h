// The encoding of structured data in a program binary. Numbers are LEB128. A string or vector is its length and then
// its elements; an optional is a vector of at most one. A record is its length in bytes and then its fields.
//
// Fields are only ever appended to a record. A reader skips those it does not know and leaves missing ones at their
// defaults, so releases can read each other's files.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace heddle {

// Specialise with `static auto Of(auto& record)`, which returns std::tie of the record's fields.
template <typename Record>
struct Fields;

class RecordWriter {
 public:
  const std::string& bytes() const { return bytes_; }

  template <typename T>
  void Put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      auto number = static_cast<uint64_t>(value);
      for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<char>(number | 0x80));
      bytes_.push_back(static_cast<char>(number));
    } else {
      RecordWriter record;
      std::apply([&](const auto&... field) { (record.Put(field), ...); }, Fields<T>::Of(value));
      Put(record.bytes_);
    }
  }

  void Put(const std::string& text) {
    Put(text.size());
    bytes_ += text;
  }

  template <typename T, size_t kCount>
  void Put(const std::array<T, kCount>& elements) {
    for (const T& element : elements) Put(element);
  }

  template <typename T>
  void Put(const std::vector<T>& elements) {
    Put(elements.size());
    for (const T& element : elements) Put(element);
  }

  template <typename T>
  void Put(const std::optional<T>& value) {
    Put(value.has_value());
    if (value) Put(*value);
  }

 private:
  std::string bytes_;
};

// Each Get returns false if the bytes do not hold a value of that type.
class RecordReader {
 public:
  explicit RecordReader(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  bool Get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      const std::optional<uint64_t> number = TakeNumber();
      value = static_cast<T>(number.value_or(0));
      return number == static_cast<uint64_t>(value);
    } else {
      const std::optional<std::string_view> body = TakeBytes();
      RecordReader record(body.value_or(""));
      const auto get_all = [&](auto&... field) { return ((record.rest_.empty() || record.Get(field)) && ...); };
      return body && std::apply(get_all, Fields<T>::Of(value));
    }
  }

  bool Get(std::string& text) {
    const std::optional<std::string_view> bytes = TakeBytes();
    text = bytes.value_or("");
    return bytes.has_value();
  }

  template <typename T, size_t kCount>
  bool Get(std::array<T, kCount>& elements) {
    for (T& element : elements) {
      if (!Get(element)) return false;
    }
    return true;
  }

  template <typename T>
  bool Get(std::vector<T>& elements) {
    size_t count = 0;
    if (!Get(count)) return false;
    while (elements.size() < count) {
      if (!Get(elements.emplace_back())) return false;
    }
    return true;
  }

  template <typename T>
  bool Get(std::optional<T>& value) {
    bool is_present = false;
    return Get(is_present) && (!is_present || Get(value.emplace()));
  }

 private:
  std::optional<uint64_t> TakeNumber() {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
    return std::nullopt;
  }

  std::optional<std::string_view> TakeBytes() {
    const std::optional<uint64_t> size = TakeNumber();
    if (!size || *size > rest_.size()) return std::nullopt;
    const std::string_view bytes = rest_.substr(0, *size);
    rest_.remove_prefix(*size);
    return bytes;
  }

  std::string_view rest_;
};

}  // namespace heddle
