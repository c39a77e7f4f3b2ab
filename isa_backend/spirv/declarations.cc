#include "isa_backend/spirv/declarations.h"

#include <bit>

#include "isa_backend/abi/image.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/spirv/image_type.h"
#include "isa_backend/spirv/table.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Verifier.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;
using llvm::Type;

constexpr std::pair<spv::StorageClass, unsigned> kAddressSpaces[] = {
    {spv::StorageClass::Function, ir::kPrivate},         {spv::StorageClass::CrossWorkgroup, ir::kGlobal},
    {spv::StorageClass::UniformConstant, ir::kConstant}, {spv::StorageClass::Workgroup, ir::kLocal},
    {spv::StorageClass::Generic, ir::kGeneric},          {spv::StorageClass::Input, ir::kPrivate},
};

Type* Unsupported(Translation& t, const char* what) {
  return t.Fail(llvm::Twine(what) + " is not supported")->getType();
}

Type* PointerType(Translation& t, uint32_t storage_class) {
  const unsigned* space = Find(kAddressSpaces, static_cast<spv::StorageClass>(storage_class));
  return space ? t.builder().getPtrTy(*space) : Unsupported(t, "the storage class");
}

Type* NumberType(Translation& t, bool is_floating, uint32_t bits) {
  Builder& b = t.builder();
  if (!std::has_single_bit(bits) || bits < (is_floating ? 16 : 8) || bits > 64) return Unsupported(t, "the width");
  if (!is_floating) return b.getIntNTy(bits);
  return bits == 16 ? b.getHalfTy() : bits == 32 ? b.getFloatTy() : b.getDoubleTy();
}

Type* VectorType(Translation& t, Type* element, uint32_t width) {
  const bool is_valid =
      (element->isIntegerTy() || element->isFloatingPointTy()) && llvm::is_contained({2u, 3u, 4u, 8u, 16u}, width);
  return is_valid ? llvm::FixedVectorType::get(element, width) : Unsupported(t, "the vector type");
}

llvm::SmallVector<Type*, 8> SizedTypes(Translation& t, std::span<const uint32_t> ids) {
  llvm::SmallVector<Type*, 8> types;
  for (uint32_t id : ids) types.push_back(t.SizedType(id));
  return types;
}

Type* TranslateType(Translation& t, const Instruction& in) {
  switch (in.op) {
    case OpTypeVoid:
      return t.builder().getVoidTy();
    case OpTypeBool:
      return t.builder().getInt1Ty();
    case OpTypeInt:
    case OpTypeFloat:
      return NumberType(t, in.op == OpTypeFloat, in[0]);
    case OpTypeVector:
      return VectorType(t, t.Type(in[0]), in[1]);
    case OpTypeArray:
      return llvm::ArrayType::get(t.SizedType(in[0]), t.Literal(in[1]));
    case OpTypeStruct:
      return llvm::StructType::get(t.context(), SizedTypes(t, in.operands),
                                   t.Decoration(in.result, spv::Decoration::CPacked).has_value());
    case OpTypeOpaque:
      return llvm::StructType::get(t.context());
    case OpTypePointer:
      return PointerType(t, in[0]);
    case OpTypeFunction:
      return llvm::FunctionType::get(t.Type(in[0])->isVoidTy() ? t.Type(in[0]) : t.SizedType(in[0]),
                                     SizedTypes(t, in.From(1)), /*isVarArg=*/false);
    case OpTypeEvent:
      return llvm::TargetExtType::get(t.context(), "spirv.Event");
    case OpTypeImage:
      return TypeOfImage(t, in);
    case OpTypeSampler:
      return SamplerType(t.context());
    case OpTypeSampledImage:
      return llvm::StructType::get(t.SizedType(in[0]), SamplerType(t.context()));
    default:
      return nullptr;
  }
}

llvm::Value* Number(Translation& t, Type* type, uint64_t literal) {
  if (!type->isIntegerTy() && !type->isFloatingPointTy()) return t.Fail("the constant is not a number");
  const llvm::APInt bits = llvm::APInt(64, literal).trunc(type->getScalarSizeInBits());
  if (type->isIntegerTy()) return t.builder().getInt(bits);
  return llvm::ConstantFP::get(t.context(), llvm::APFloat(type->getFltSemantics(), bits));
}

llvm::Value* Aggregate(Translation& t, Type* type, std::span<const uint32_t> ids) {
  llvm::SmallVector<llvm::Constant*, 16> parts;
  for (uint32_t id : ids) parts.push_back(t.Constant(id));
  const auto types =
      llvm::to_vector(llvm::map_range(parts, [](const llvm::Constant* part) { return part->getType(); }));
  // Each is made with the type that its parts give it, which is then checked against the stated one.
  if (type->isStructTy())
    return llvm::ConstantStruct::getAnon(t.context(), parts, llvm::cast<llvm::StructType>(type)->isPacked());
  if (parts.empty() || !llvm::all_equal(types)) return t.Fail("the parts differ in type");
  if (type->isVectorTy() && types[0] == type->getScalarType()) return llvm::ConstantVector::get(parts);
  return llvm::ConstantArray::get(llvm::ArrayType::get(types[0], parts.size()), parts);
}

// Translates the operation into a function of its own, checks that, and folds it.
llvm::Value* Evaluate(Translation& t, const Instruction& in) {
  const Instruction operation = {static_cast<spv::Op>(in[0]), in.type, in.result, in.From(1)};
  auto* scratch = llvm::Function::Create(llvm::FunctionType::get(t.SizedType(in.type), /*isVarArg=*/false),
                                         llvm::GlobalValue::InternalLinkage, "", t.module());
  llvm::BasicBlock* block = llvm::BasicBlock::Create(t.context(), "", scratch);
  t.builder().SetInsertPoint(block);
  llvm::Value* value = nullptr;
  for (const auto translate : {TranslateArithmetic, TranslateConversion, TranslateComposite, TranslateMemory}) {
    if (!value) value = translate(t, operation);
  }
  const llvm::ReturnInst* exit = t.builder().CreateRet(value);
  t.builder().ClearInsertionPoint();
  if (!value || !t.error().empty() || llvm::verifyFunction(*scratch)) return t.Fail("the operation is not valid");
  for (llvm::Instruction& step : *block) {
    if (llvm::Constant* folded = llvm::ConstantFoldInstruction(&step, t.module().getDataLayout()))
      step.replaceAllUsesWith(folded);
  }
  value = exit->getReturnValue();
  if (!llvm::isa<llvm::Constant>(value)) return t.Fail("the operation does not give a constant");
  scratch->eraseFromParent();
  return value;
}

llvm::Value* Variable(Translation& t, const Instruction& in) {
  Type* type = t.Target(in.type);
  if (!t.Type(in.type)->isPointerTy()) return t.Fail("a variable's type must be a pointer");
  const unsigned space = t.Type(in.type)->getPointerAddressSpace();
  const bool is_builtin = t.Decoration(in.result, spv::Decoration::BuiltIn).has_value();
  if (space == ir::kGeneric || (space == ir::kPrivate && !is_builtin)) return t.Fail("a variable cannot be there");
  llvm::Constant* initial = in[1] != 0            ? t.Constant(in[1])
                            : space == ir::kLocal ? llvm::UndefValue::get(type)
                                                  : llvm::Constant::getNullValue(type);
  const bool is_constant = space == ir::kConstant || t.Decoration(in.result, spv::Decoration::Constant);
  auto* variable = new llvm::GlobalVariable(t.module(), type, is_constant, llvm::GlobalValue::InternalLinkage, initial,
                                            "", nullptr, llvm::GlobalValue::NotThreadLocal, space);
  variable->setAlignment(AlignmentOf(t, in.result, type));
  if (!is_builtin) ApplyLinkage(t, in.result, *variable);
  return variable;
}

uint32_t SamplerBitsOf(Translation& t, const Instruction& in) {
  constexpr SamplerBits kAddressing[] = {kAddressNone, kAddressClampToEdge, kAddressClamp, kAddressRepeat,
                                         kAddressMirroredRepeat};
  if (in[0] >= std::size(kAddressing)) t.Fail("there is no such addressing mode");
  return kAddressing[in[0] % std::size(kAddressing)] | (in[1] != 0 ? kNormalisedCoordinates : 0U) |
         (in[2] != 0 ? kFilterLinear : kFilterNearest);
}

llvm::Value* TranslateConstant(Translation& t, const Instruction& in) {
  switch (in.op) {
    case OpConstantTrue:
    case OpSpecConstantTrue:
      return t.builder().getTrue();
    case OpConstantFalse:
    case OpSpecConstantFalse:
      return t.builder().getFalse();
    case OpConstant:
    case OpSpecConstant:
      return Number(t, t.Type(in.type), uint64_t{in[1]} << 32 | in[0]);
    case OpConstantComposite:
    case OpSpecConstantComposite:
      return Aggregate(t, t.Type(in.type), in.operands);
    case OpConstantNull:
      return llvm::Constant::getNullValue(t.SizedType(in.type));
    case OpUndef:
      return llvm::UndefValue::get(t.SizedType(in.type));
    case OpSpecConstantOp:
      return Evaluate(t, in);
    case OpVariable:
      return Variable(t, in);
    default:
      return nullptr;
  }
}

}  // namespace

bool Declare(Translation& t, const Instruction& in) {
  if (in.op == OpTypeForwardPointer) {
    t.DefineType(in[0], PointerType(t, in[1]));
  } else if (in.op == OpConstantSampler) {
    t.DefineSampler(in.result, SamplerBitsOf(t, in));
  } else if (Type* type = TranslateType(t, in)) {
    t.DefineType(in.result, type, in.op == OpTypePointer ? in[1] : 0);
  } else if (llvm::Value* constant = TranslateConstant(t, in)) {
    t.Define(in.result, in.type, constant);
  } else {
    return false;
  }
  return true;
}

void ApplyLinkage(Translation& t, uint32_t id, llvm::GlobalObject& object) {
  const std::optional<Instruction> linkage = t.Decoration(id, spv::Decoration::LinkageAttributes);
  object.setLinkage(llvm::GlobalValue::InternalLinkage);
  if (!linkage) return;
  const std::string name = linkage->StringAt(0);
  if (name.starts_with("llvm.") || name.starts_with("__heddle_")) t.Fail("the name '" + name + "' is reserved");
  const auto kind = static_cast<spv::LinkageType>((*linkage)[name.size() / 4 + 1]);
  object.setName(name);
  object.setLinkage(kind == spv::LinkageType::LinkOnceODR ? llvm::GlobalValue::WeakODRLinkage
                                                          : llvm::GlobalValue::ExternalLinkage);
  auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object);
  if (variable && kind == spv::LinkageType::Import) variable->setInitializer(nullptr);
}

llvm::Align AlignmentOf(Translation& t, uint32_t variable, Type* type) {
  uint64_t stated = t.Decoration(variable, spv::Decoration::Alignment).value_or(Instruction{})[0];
  if (const auto by_id = t.Decoration(variable, spv::Decoration::AlignmentId)) stated = t.Literal((*by_id)[0]);
  return std::has_single_bit(stated) && stated <= llvm::Value::MaximumAlignment
             ? llvm::Align(stated)
             : t.module().getDataLayout().getABITypeAlign(type);
}

}  // namespace heddle::spirv
