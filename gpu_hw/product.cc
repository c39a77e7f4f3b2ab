#include "gpu_hw/product.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"

namespace heddle::hw {
namespace {

template <uint16_t... kValues>
constexpr uint16_t kIds[] = {kValues...};

constexpr uint32_t k12Mhz = 12'000'000;
constexpr uint32_t k19Mhz = 19'200'000;

// clang-format off
constexpr Product kProducts[] = {
  // Name, description, generation, slices, subslices, EUs per subslice, threads per EU, L3, timestamp clock.
  {"skl", "Skylake GT2", &kGen9, 1, 3, 8, 7, 768, k12Mhz,
   kIds<0x1912, 0x1913, 0x1915, 0x1916, 0x1917, 0x191a, 0x191b, 0x191d, 0x191e, 0x1921>},
  {"skl", "Skylake GT1", &kGen9, 1, 2, 6, 7, 384, k12Mhz, kIds<0x1902, 0x1906, 0x190a, 0x190b, 0x190e>},
  {"skl", "Skylake GT3", &kGen9, 2, 6, 8, 7, 1536, k12Mhz, kIds<0x1923, 0x1926, 0x1927, 0x192b, 0x192d>},
  {"skl", "Skylake GT4", &kGen9, 3, 9, 8, 7, 2304, k12Mhz, kIds<0x192a, 0x1932, 0x193a, 0x193b, 0x193d>},
  {"kbl", "Kaby Lake GT2", &kGen9, 1, 3, 8, 7, 768, k12Mhz,
   kIds<0x5912, 0x5916, 0x5917, 0x591a, 0x591b, 0x591c, 0x591d, 0x591e, 0x5921, 0x87c0>},
  {"kbl", "Kaby Lake GT1", &kGen9, 1, 2, 6, 7, 384, k12Mhz, kIds<0x5902, 0x5906, 0x5908, 0x590a, 0x590b, 0x590e>},
  {"kbl", "Kaby Lake GT1.5", &kGen9, 1, 3, 6, 7, 768, k12Mhz, kIds<0x5913, 0x5915>},
  {"kbl", "Kaby Lake GT3", &kGen9, 2, 6, 8, 7, 1536, k12Mhz, kIds<0x5923, 0x5926, 0x5927>},
  {"kbl", "Kaby Lake GT4", &kGen9, 3, 9, 8, 7, 2304, k12Mhz, kIds<0x593b>},
  {"cfl", "Coffee Lake GT2", &kGen9, 1, 3, 8, 7, 768, k12Mhz,
   kIds<0x3e92, 0x3e91, 0x3e94, 0x3e96, 0x3e98, 0x3e9a, 0x3e9b, 0x3ea0, 0x3ea3, 0x3ea9, 0x87ca, 0x9b41, 0x9bc0, 0x9bc2,
        0x9bc4, 0x9bc5, 0x9bc6, 0x9bc8, 0x9bca, 0x9bcb, 0x9bcc, 0x9be6, 0x9bf6>},
  {"cfl", "Coffee Lake GT1", &kGen9, 1, 2, 6, 7, 384, k12Mhz,
   kIds<0x3e90, 0x3e93, 0x3e99, 0x3e9c, 0x3ea1, 0x3ea4, 0x9b21, 0x9ba0, 0x9ba2, 0x9ba4, 0x9ba5, 0x9ba8, 0x9baa, 0x9bab,
        0x9bac>},
  {"cfl", "Coffee Lake GT3", &kGen9, 2, 6, 8, 7, 1536, k12Mhz, kIds<0x3ea2, 0x3ea5, 0x3ea6, 0x3ea7, 0x3ea8>},
  {"bxt", "Broxton 3x6", &kGen9Lp, 1, 3, 6, 6, 384, k19Mhz, kIds<0x5a84, 0x0a84, 0x1a84>},
  {"bxt", "Broxton 2x6", &kGen9Lp, 1, 2, 6, 6, 384, k19Mhz, kIds<0x5a85, 0x1a85>},
  {"glk", "Gemini Lake 3x6", &kGen9Lp, 1, 3, 6, 6, 384, k19Mhz, kIds<0x3184>},
  {"glk", "Gemini Lake 2x6", &kGen9Lp, 1, 2, 6, 6, 384, k19Mhz, kIds<0x3185>},
  {"tgllp", "Tiger Lake GT2", &kGen12Lp, 1, 6, 16, 7, 3840, k19Mhz,
   kIds<0x9a49, 0x9a40, 0x9a59, 0x9a78, 0x9ac0, 0x9ac9, 0x9ad9, 0x9af8>},
  {"tgllp", "Tiger Lake GT1", &kGen12Lp, 1, 2, 16, 7, 1920, k19Mhz, kIds<0x9a60, 0x9a68, 0x9a70>},
  {"rkl", "Rocket Lake GT1", &kGen12Lp, 1, 2, 16, 7, 1920, k19Mhz, kIds<0x4c8a, 0x4c8b, 0x4c90, 0x4c9a>},
  {"rkl", "Rocket Lake GT0.5", &kGen12Lp, 1, 1, 16, 7, 1920, k19Mhz, kIds<0x4c8c>},
  {"adls", "Alder Lake-S GT1", &kGen12Lp, 1, 2, 16, 7, 1920, k19Mhz,
   kIds<0x4680, 0x4681, 0x4682, 0x4690, 0x4691, 0x4692, 0x4698, 0x4699>},
  {"adls", "Alder Lake-S GT0.5", &kGen12Lp, 1, 1, 16, 7, 1920, k19Mhz, kIds<0x4683, 0x4693>},
};
// clang-format on

constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
    {"gen9", "skl"}, {"aml", "kbl"},       {"whl", "cfl"},   {"cml", "cfl"},
    {"apl", "bxt"},  {"gen12lp", "tgllp"}, {"tgl", "tgllp"}, {"adl-s", "adls"},
};

const Product* FindByHexadecimalId(std::string_view digits) {
  uint16_t pci_id = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), pci_id, 16);
  return error == std::errc() && end == digits.end() ? FindProductByPciId(pci_id) : nullptr;
}

}  // namespace

std::span<const Product> Products() { return kProducts; }

const Product* FindProductByPciId(uint16_t pci_id) {
  const Product* found = std::ranges::find_if(
      kProducts, [&](const Product& product) { return std::ranges::count(product.pci_ids, pci_id) > 0; });
  return found == std::end(kProducts) ? nullptr : found;
}

const Product* FindProduct(std::string_view name) {
  std::string lower(name);
  absl::AsciiStrToLower(&lower);
  if (lower.starts_with("0x")) return FindByHexadecimalId(std::string_view(lower).substr(2));
  for (const auto& [alias, meaning] : kAliases) {
    if (lower == alias) lower = meaning;
  }
  const Product* found = std::ranges::find(kProducts, lower, &Product::name);
  return found == std::end(kProducts) ? nullptr : found;
}

}  // namespace heddle::hw
