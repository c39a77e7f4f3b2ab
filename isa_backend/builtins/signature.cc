#include "isa_backend/builtins/signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace heddle::builtins {
namespace {

// Takes a length and that many characters.
llvm::StringRef TakeName(llvm::StringRef& text) {
  size_t length = 0;
  if (text.consumeInteger(10, length) || length > text.size()) return {};
  const llvm::StringRef name = text.take_front(length);
  text = text.drop_front(length);
  return name;
}

class TypeReader {
 public:
  explicit TypeReader(llvm::StringRef text) : text_(text) {}

  bool AtEnd() const { return text_.empty(); }

  // In the result, `address_space` is that of a pointer's target, or of a qualified type itself.
  std::optional<Parameter> Read() {
    if (text_.consume_front("S")) return ReadSubstitution();
    if (text_.starts_with("Dh")) return Take(2);
    if (!text_.empty() && llvm::isLower(text_[0])) return Take(1);
    const std::optional<Parameter> type = ReadCompound();
    if (type) substitutions_.push_back(*type);
    return type;
  }

 private:
  Parameter Take(size_t length) {
    const Parameter type = {.element = text_.take_front(length)};
    text_ = text_.drop_front(length);
    return type;
  }

  std::optional<Parameter> ReadSubstitution() {
    size_t index = 0;
    if (!text_.consumeInteger(36, index)) ++index;
    if (!text_.consume_front("_") || index >= substitutions_.size()) return std::nullopt;
    return substitutions_[index];
  }

  std::optional<Parameter> ReadCompound() {
    if (text_.consume_front("U7_Atomic")) return Read();
    if (text_.consume_front("P")) return ReadPointer();
    if (unsigned width = 0; text_.consume_front("Dv")) {
      if (text_.consumeInteger(10, width) || !text_.consume_front("_")) return std::nullopt;
      return Modify([&](Parameter& type) { type.width = width; });
    }
    if (text_.starts_with("U3AS") || text_.starts_with("V") || text_.starts_with("K")) return ReadQualified();
    const llvm::StringRef name = TakeName(text_);
    return name.empty() ? std::nullopt : std::optional(Parameter{.element = name});
  }

  // A private target has no qualifier to show for it, but still takes that qualifier's substitution.
  std::optional<Parameter> ReadPointer() {
    return Modify([&](Parameter& type) {
      if (type.address_space) return;
      type.address_space = 0;
      substitutions_.push_back(type);
    });
  }

  // All of a type's qualifiers make one substitution together.
  std::optional<Parameter> ReadQualified() {
    unsigned space = 0;
    if (text_.consume_front("U3AS") && !text_.empty()) space = Take(1).element[0] - '0';
    text_ = text_.ltrim("VK");
    return Modify([&](Parameter& type) { type.address_space = space; });
  }

  std::optional<Parameter> Modify(llvm::function_ref<void(Parameter&)> change) {
    std::optional<Parameter> type = Read();
    if (type) change(*type);
    return type;
  }

  llvm::StringRef text_;
  llvm::SmallVector<Parameter, 8> substitutions_;
};

}  // namespace

unsigned Parameter::ElementBytes() const {
  return llvm::StringSwitch<unsigned>(element)
      .Cases({"c", "h"}, 1)
      .Cases({"s", "t", "Dh"}, 2)
      .Cases({"i", "j", "f"}, 4)
      .Default(8);
}

llvm::StringRef UnmangledName(llvm::StringRef symbol) { return symbol.consume_front("_Z") ? TakeName(symbol) : ""; }

std::optional<Signature> Demangle(llvm::StringRef symbol) {
  Signature signature = {.name = UnmangledName(symbol)};
  if (signature.name.empty()) return std::nullopt;
  const llvm::StringRef parameters = symbol.substr(signature.name.end() - symbol.begin());
  for (TypeReader reader(parameters == "v" ? "" : parameters); !reader.AtEnd();) {
    const std::optional<Parameter> parameter = reader.Read();
    if (!parameter) return std::nullopt;
    signature.parameters.push_back(*parameter);
  }
  return signature;
}

}  // namespace heddle::builtins
