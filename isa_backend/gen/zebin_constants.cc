#include "isa_backend/gen/zebin_constants.h"

#include <cstring>
#include <deque>

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/gen/isa/encoder.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::gen {
namespace {

using hw::kRegisterBytes;

// Types of relocation. The driver adds to a pointer in data, and overwrites a half in code.
constexpr uint32_t kAddress = 1;
constexpr uint32_t kAddressLow = 2;
constexpr uint32_t kAddressHigh = 3;

// Stands for a half of the address until the driver loads the code.
constexpr uint32_t kPlaceholder = 0xadd2e550;
constexpr uint32_t kImmediateOffset = 12;

template <typename T>
std::string_view BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

absl::StatusOr<std::vector<Elf64_Rel>> LoadAddress(const hw::Generation& generation, uint32_t width, uint64_t symbol,
                                                   GenKernel& kernel) {
  std::vector<std::byte> prologue;
  std::vector<Elf64_Rel> relocations;
  const uint32_t pushed_start = kRegisterBytes + kernel.local_id_dimensions * RoundUp(width * 2, kRegisterBytes);
  for (uint32_t index = 0; index < kernel.pushed_dwords.size(); ++index) {
    if (kernel.pushed_dwords[index] < GenKernel::kConstantsAddressLow) continue;
    const bool is_low = kernel.pushed_dwords[index] == GenKernel::kConstantsAddressLow;
    relocations.push_back(
        {prologue.size() + kImmediateOffset, ELF64_R_INFO(symbol, is_low ? kAddressLow : kAddressHigh)});
    const uint32_t place = pushed_start + index * 4;
    const Instruction load = {
        .opcode = Opcode::kMov,
        .no_mask = true,
        .destination = GeneralRegister(place / kRegisterBytes, place % kRegisterBytes, Type::kUD, DestinationRegion(1)),
        .sources = {Immediate(Type::kUD, kPlaceholder)}};
    RETURN_IF_ERROR(Encode(generation, load, prologue));
  }
  if (prologue.empty()) return relocations;

  if (const size_t start = kernel.instructions.find(BytesOf(prologue)); start != std::string::npos) {
    for (Elf64_Rel& relocation : relocations) relocation.r_offset += start;
    return relocations;
  }
  if (generation.has_software_scoreboard)
    RETURN_IF_ERROR(Encode(generation, {.opcode = Opcode::kSync, .scoreboard = {.distance = 1}}, prologue));
  kernel.instructions.insert(0, BytesOf(prologue));
  return relocations;
}

// The headers of a written file's own sections, for the fields that elf::Section lacks. They end the table.
class SectionTable {
 public:
  SectionTable(const std::string& bytes, size_t sections) : headers_(sections) {
    std::memcpy(&file_, bytes.data(), sizeof file_);
    std::memcpy(headers_.data(), bytes.data() + Start(), BytesOf(headers_).size());
  }

  Elf64_Shdr& operator[](size_t section) { return headers_[section]; }
  uint16_t IndexOf(size_t section) const { return file_.e_shnum - headers_.size() + section; }
  uint16_t names_index() const { return file_.e_shstrndx; }

  void Link(size_t section, uint32_t link, uint32_t info, size_t entry_bytes) {
    headers_[section].sh_link = link;
    headers_[section].sh_info = info;
    headers_[section].sh_entsize = entry_bytes;
  }

  void Store(std::string& bytes) const { bytes.replace(Start(), BytesOf(headers_).size(), BytesOf(headers_)); }

 private:
  size_t Start() const { return file_.e_shoff + IndexOf(0) * sizeof(Elf64_Shdr); }

  Elf64_Ehdr file_;
  std::vector<Elf64_Shdr> headers_;
};

}  // namespace

absl::Status ZebinConstants::Add(const hw::Generation& generation, uint32_t width, GenKernel& kernel) {
  const uint32_t index = kernels_++;
  if (kernel.constants.empty()) return absl::OkStatus();
  data_.resize(RoundUp<size_t>(data_.size(), kMaxTypeAlignment));
  Part& part = parts_.emplace_back(Part{index, data_.size(), kernel.constants.size()});
  const uint64_t symbol = parts_.size();
  data_ += kernel.constants;
  for (const uint32_t pointer : kernel.constant_pointers)
    data_relocations_.push_back({part.offset + pointer, ELF64_R_INFO(symbol, kAddress)});
  ASSIGN_OR_RETURN(part.code_relocations, LoadAddress(generation, width, symbol, kernel));
  return absl::OkStatus();
}

std::string ZebinConstants::Write(elf::File file) const {
  if (parts_.empty()) return elf::Write(file);
  std::vector<Elf64_Sym> symbols(parts_.size() + 1);
  const size_t data = file.sections.size();
  const size_t symbol_table = data + 1;
  file.sections.push_back({".data.const", data_});
  file.sections.push_back({".symtab", BytesOf(symbols), SHT_SYMTAB});

  std::deque<std::string> names;
  std::vector<size_t> relocated;
  const auto relocate = [&](size_t section, const std::vector<Elf64_Rel>& relocations) {
    if (relocations.empty()) return;
    relocated.push_back(section);
    names.emplace_back(".rel").append(file.sections[section].name);
    file.sections.push_back({names.back(), BytesOf(relocations), SHT_REL});
  };
  relocate(data, data_relocations_);
  for (const Part& part : parts_) relocate(part.kernel, part.code_relocations);

  std::string bytes = elf::Write(file);
  SectionTable table(bytes, file.sections.size());
  table.Link(symbol_table, table.names_index(), 1, sizeof(Elf64_Sym));
  for (size_t i = 0; i < relocated.size(); ++i)
    table.Link(symbol_table + 1 + i, table.IndexOf(symbol_table), table.IndexOf(relocated[i]), sizeof(Elf64_Rel));
  table.Store(bytes);

  // The driver looks for a symbol's name among those of the sections, so a kernel's data takes the kernel's name.
  for (size_t i = 0; i < parts_.size(); ++i) {
    symbols[i + 1] = {.st_name = static_cast<uint32_t>(table[parts_[i].kernel].sh_name + kZebinCodePrefix.size()),
                      .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT),
                      .st_shndx = table.IndexOf(data),
                      .st_value = parts_[i].offset,
                      .st_size = parts_[i].bytes};
  }
  bytes.replace(table[symbol_table].sh_offset, BytesOf(symbols).size(), BytesOf(symbols));
  return bytes;
}

}  // namespace heddle::gen
