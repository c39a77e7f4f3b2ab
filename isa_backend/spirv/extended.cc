// The OpenCL.std instructions. Their names, which come from SPIRV-Headers, are nearly those of the builtins.
#include <string>

#include "isa_backend/ir/address_space.h"
#include "isa_backend/spirv/builtin_call.h"
#include "isa_backend/spirv/table.h"
#include "llvm/ADT/StringExtras.h"
#include "spirv/unified1/OpenCL.std.h"

namespace heddle::spirv {
namespace {

using llvm::Value;

constexpr std::pair<uint32_t, const char*> kNames[] = {
#include "isa_backend/spirv/opencl_std_names.inc"
};

Value* Printf(Translation& t, const Instruction& in) {
  auto* type =
      llvm::FunctionType::get(t.builder().getInt32Ty(), t.builder().getPtrTy(ir::kConstant), /*isVarArg=*/true);
  return CallExternal(t, "printf", type, t.Values(in.From(1)));
}

// vloadn, vstorea_halfn_r and the like, where n stands for the width and _r for a rounding mode.
Value* LoadOrStore(Translation& t, const Instruction& in, llvm::StringRef name) {
  const bool is_store = name.starts_with("vstore");
  llvm::Type* data = is_store ? t.Value(in[1])->getType() : t.Type(in.type);
  llvm::SmallVector<Argument, 3> arguments;
  if (is_store) arguments.push_back({t.Value(in[1])});
  arguments.push_back(Unsigned(t.Integer(in[1 + is_store])));
  arguments.push_back({t.Pointer(in[2 + is_store]), Sign::kSigned,
                       name.contains("half") ? t.builder().getHalfTy() : data->getScalarType()});
  const char* rounding = name.consume_back("_r") ? RoundingSuffix(in[4]) : "";
  name.consume_back("n");
  return CallBuiltin(t, name + WidthSuffix(data) + rounding, t.Type(in.type), arguments);
}

// Whether an operand is unsigned although the instruction's name does not say so.
bool IsAlwaysUnsigned(llvm::StringRef name, bool is_last) {
  return name == "nan" || (is_last && (name.starts_with("shuffle") || name == "upsample" || name == "prefetch"));
}

}  // namespace

Value* TranslateExtended(Translation& t, const Instruction& in) {
  const auto* known = Find(kNames, in[0]);
  if (!known) return t.Fail("OpenCL.std has no instruction " + llvm::Twine(in[0]));
  if (in[0] == OpenCLLIB::Printf) return Printf(t, in);

  // A second capital, as in SAbs, U_Upsample and FClamp, follows a letter for the operands' kind.
  llvm::StringRef spelling = *known;
  const bool has_kind = !llvm::isLower(spelling[1]);
  const Sign sign = has_kind && spelling[0] == 'U' ? Sign::kUnsigned : Sign::kSigned;
  spelling.consume_back("_common");
  const std::string name = spelling.drop_front(has_kind).ltrim('_').lower();
  if (name.starts_with("vload") || name.starts_with("vstore")) return LoadOrStore(t, in, name);

  llvm::SmallVector<Argument, 3> arguments;
  for (const uint32_t& id : in.From(1)) {
    const bool is_pointer = t.Value(id)->getType()->isPointerTy();
    arguments.push_back({t.Value(id), IsAlwaysUnsigned(name, &id == &in.operands.back()) ? Sign::kUnsigned : sign,
                         is_pointer ? t.Pointee(id) : nullptr});
  }
  return CallBuiltin(t, name, t.Type(in.type), arguments);
}

}  // namespace heddle::spirv
