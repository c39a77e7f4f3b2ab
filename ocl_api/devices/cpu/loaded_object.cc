#include "ocl_api/devices/cpu/loaded_object.h"

#include <cstring>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ExecutionEngine/JITSymbol.h"
#include "llvm/ExecutionEngine/RuntimeDyld.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Allocator.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::cpu {
namespace {

absl::Status LoadError(const std::string& cause) {
  return absl::InternalError(absl::StrCat("cannot load the kernel's code: ", cause));
}

// Places all sections in one mapping, so that 32-bit displacements reach: code and constants, then variables.
class SectionAllocator final : public llvm::RuntimeDyld::MemoryManager {
 public:
  bool needsToReserveAllocationSpace() override { return true; }

  void reserveAllocationSpace(uintptr_t code_bytes, llvm::Align code_alignment, uintptr_t constant_bytes,
                              llvm::Align constant_alignment, uintptr_t variable_bytes,
                              llvm::Align variable_alignment) override {
    fixed_bytes_ =
        RoundUp(code_bytes + code_alignment.value() + constant_bytes + constant_alignment.value(), os::kPageBytes);
    pages_ = os::Mapping::Create(fixed_bytes_ + variable_bytes + variable_alignment.value());
    if (!pages_.ok()) return;
    next_fixed_ = reinterpret_cast<uintptr_t>(pages_->data());
    next_variable_ = next_fixed_ + fixed_bytes_;
  }

  uint8_t* allocateCodeSection(uintptr_t bytes, unsigned alignment, unsigned, llvm::StringRef) override {
    return Take(next_fixed_, bytes, alignment);
  }

  uint8_t* allocateDataSection(uintptr_t bytes, unsigned alignment, unsigned, llvm::StringRef,
                               bool is_constant) override {
    return Take(is_constant ? next_fixed_ : next_variable_, bytes, alignment);
  }

  // Nothing unwinds through a kernel.
  void registerEHFrames(uint8_t*, uint64_t, size_t) override {}
  void deregisterEHFrames() override {}
  bool finalizeMemory(std::string*) override { return false; }

  absl::StatusOr<os::Mapping> Seal() && {
    RETURN_IF_ERROR(pages_.status());
    RETURN_IF_ERROR(pages_->Restrict(fixed_bytes_, os::Mapping::Access::kExecute));
    return std::move(pages_);
  }

 private:
  uint8_t* Take(uintptr_t& next, uintptr_t bytes, unsigned alignment) {
    // RuntimeDyld aborts on a null section, so after a failed mapping it links into the heap and Seal reports.
    if (!pages_.ok()) return static_cast<uint8_t*>(discarded_.Allocate(bytes, llvm::Align(std::max(alignment, 1U))));
    const uintptr_t start = RoundUp<uintptr_t>(next, std::max(alignment, 1U));
    next = start + bytes;
    return reinterpret_cast<uint8_t*>(start);
  }

  absl::StatusOr<os::Mapping> pages_;
  llvm::BumpPtrAllocator discarded_;
  size_t fixed_bytes_ = 0;
  uintptr_t next_fixed_ = 0;
  uintptr_t next_variable_ = 0;
};

// Without F16C, LLVM computes with halves by calling these.
float ExtendHalf(_Float16 x) { return x; }
_Float16 TruncateToHalf(float x) { return static_cast<_Float16>(x); }

uintptr_t AddressOfImport(llvm::StringRef name) {
  return llvm::StringSwitch<uintptr_t>(name)
      .Case("memcpy", reinterpret_cast<uintptr_t>(&std::memcpy))
      .Case("memmove", reinterpret_cast<uintptr_t>(&std::memmove))
      .Case("memset", reinterpret_cast<uintptr_t>(&std::memset))
      .Case("__extendhfsf2", reinterpret_cast<uintptr_t>(&ExtendHalf))
      .Case("__truncsfhf2", reinterpret_cast<uintptr_t>(&TruncateToHalf))
      .Default(0);
}

class ImportResolver final : public llvm::JITSymbolResolver {
 public:
  void lookup(const LookupSet& names, OnResolvedFunction on_resolved) override {
    LookupResult result;
    for (const llvm::StringRef name : names) {
      const uintptr_t address = AddressOfImport(name);
      if (address == 0) return on_resolved(llvm::createStringError("it needs the symbol " + name));
      result[name] = llvm::JITEvaluatedSymbol(address, llvm::JITSymbolFlags::Exported);
    }
    on_resolved(std::move(result));
  }

  llvm::Expected<LookupSet> getResponsibilitySet(const LookupSet& names) override { return names; }
};

}  // namespace

absl::StatusOr<LoadedObject> LoadObject(std::string_view image) {
  auto object = llvm::object::ObjectFile::createELFObjectFile(llvm::MemoryBufferRef(image, "kernel"));
  if (!object) return LoadError(llvm::toString(object.takeError()));
  if ((*object)->getArch() != llvm::Triple::x86_64) return LoadError("it is not for x86-64");

  SectionAllocator allocator;
  ImportResolver resolver;
  llvm::RuntimeDyld linker(allocator, resolver);
  linker.loadObject(**object);
  if (!linker.hasError()) linker.resolveRelocations();
  if (linker.hasError()) return LoadError(linker.getErrorString().str());

  const auto entry = reinterpret_cast<CpuEntry>(linker.getSymbol(kCpuEntryName).getAddress());
  if (entry == nullptr) return LoadError("it has no entry point");
  ASSIGN_OR_RETURN(os::Mapping pages, std::move(allocator).Seal());
  return LoadedObject{std::move(pages), entry};
}

}  // namespace heddle::cpu
