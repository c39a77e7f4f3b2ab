#include "isa_backend/gen/lowering/address.h"

#include <algorithm>
#include <numeric>

#include "isa_backend/analysis/address_form.h"
#include "isa_backend/analysis/memory_objects.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

namespace heddle::gen::lowering {
namespace {

namespace match = llvm::PatternMatch;
using ir::Primitive;
using llvm::Value;

std::optional<GenSurface> SurfaceOf(const Value& object, bool small_buffers) {
  if (llvm::isa<llvm::GlobalVariable>(object)) return GenSurface{.kind = GenSurface::Kind::kConstants};
  const std::optional<Primitive> primitive = ir::CalledPrimitive(object);
  if (primitive == Primitive::kArguments) return GenSurface{.kind = GenSurface::Kind::kArgumentBlock};
  if (!small_buffers || (primitive != Primitive::kGlobalBuffer && primitive != Primitive::kConstantBuffer))
    return std::nullopt;
  return GenSurface{.argument = ir::LiteralOperand(object)};
}

bool CountsLanes(const Value& value) {
  const std::optional<Primitive> primitive = ir::CalledPrimitive(value);
  return primitive == Primitive::kLane || (primitive == Primitive::kLocalId && ir::LiteralOperand(value) == 0);
}

}  // namespace

Address::Address(llvm::IRBuilderBase& builder, const AddressContext& context, Value* pointer, bool may_use_surface)
    : builder_(builder), context_(context) {
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  const bool is_global = space != ir::kLocal && space != ir::kPrivate;
  Value* object = is_global && may_use_surface ? analysis::UniqueObject(pointer) : nullptr;
  const std::optional<GenSurface> surface = object ? SurfaceOf(*object, context.small_buffers) : std::nullopt;
  if (const std::optional<uint8_t> index = surface ? context.bindings.Bind(*surface) : std::nullopt) {
    access_.surface = *index;
  } else {
    object = nullptr;
    if (space == ir::kLocal) {
      access_.surface = kLocalMemorySurface;
    } else if (context.generation.max_a64_lanes == 0) {
      access_.surface = *context.bindings.Bind({.kind = GenSurface::Kind::kFlat});
    } else {
      access_.a64 = is_global;
    }
  }
  type_ = access_.a64 ? builder.getInt64Ty() : builder.getInt32Ty();

  const analysis::AddressForm form =
      analysis::DecomposeAddress(pointer, builder.GetInsertBlock()->getDataLayout(), !access_.a64);
  displacement_ = form.displacement;
  AddRoot(form.root, object);
  for (const auto& [value, factor] : form.terms) AddTerm(value, factor);
}

Address::Term Address::MakeTerm(Value* value, int64_t factor) const {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  return {value, factor, instruction ? context_.order.loops().getLoopDepth(instruction->getParent()) : 0,
          context_.shapes.ShapeOf(value).lanes().IsUniform()};
}

// `object` is what the surface holds, if there is one.
void Address::AddRoot(Value* root, Value* object) {
  if (const auto* constant = llvm::dyn_cast_or_null<llvm::GlobalVariable>(object))
    displacement_ += context_.constants.lookup(constant);
  if (root == object) return;
  if (ir::CalledPrimitive(*root) == Primitive::kLocalMemory) {
    displacement_ += ir::LiteralOperand(*root);
    return;
  }
  terms_.push_back(MakeTerm(root, 1));
  if (object) terms_.push_back(MakeTerm(object, -1));
}

// Splits (i + 1) * pitch, so that the copies in an unrolled loop share their multiplication.
void Address::AddTerm(Value* value, int64_t factor) {
  Value* index = nullptr;
  Value* pitch = nullptr;
  const llvm::APInt* step = nullptr;
  const auto stepped = match::m_AddLike(match::m_Value(index), match::m_APInt(step));
  Term term = MakeTerm(value, factor);
  if (value->getType() == type_ && match::match(value, match::m_c_Mul(stepped, match::m_Value(pitch))) &&
      MakeTerm(pitch, 1).is_uniform) {
    steps_.push_back(MakeTerm(pitch, static_cast<int64_t>(static_cast<uint64_t>(factor) * step->getSExtValue())));
    term.value = builder_.CreateMul(index, pitch);
  }
  terms_.push_back(term);
}

bool Address::IsUniform() const {
  return llvm::all_of(terms_, [](const Term& term) { return term.is_uniform; });
}

bool Address::IsRow() const {
  const auto varying =
      llvm::to_vector(llvm::make_filter_range(terms_, [](const Term& term) { return !term.is_uniform; }));
  return varying.size() == 1 && varying[0].factor == 4 && CountsLanes(*varying[0].value);
}

bool Address::IsRowAligned(unsigned width, int64_t distance, unsigned alignment) const {
  const auto is_aligned = [&](const Term& term) {
    if (term.value->getType()->isPointerTy()) return false;
    const unsigned zeros =
        term.is_uniform
            ? llvm::computeKnownBits(term.value, builder_.GetInsertBlock()->getDataLayout()).countMinTrailingZeros()
            : llvm::Log2_32(width);
    return zeros + llvm::countr_zero<uint64_t>(term.factor) >= llvm::Log2_32(alignment);
  };
  return (displacement_ + distance) % alignment == 0 && llvm::all_of(terms_, is_aligned) &&
         llvm::all_of(steps_, is_aligned);
}

Value* Address::EmitRowStart(int64_t distance) const {
  Terms terms = terms_;
  Term& varying = *llvm::find_if(terms, [](const Term& term) { return !term.is_uniform; });
  if (ir::CalledPrimitive(*varying.value) == Primitive::kLane) {
    terms.erase(&varying);
  } else {
    // Right after the id, where it is outside of all the loops that the id is.
    llvm::IRBuilder<> at_id(llvm::cast<llvm::Instruction>(varying.value)->getNextNode());
    varying.value = ir::CallPrimitive(at_id, Primitive::kShuffle,
                                      {at_id.CreateTrunc(varying.value, at_id.getInt32Ty()), at_id.getInt32(0)});
    varying.is_uniform = true;
  }
  return Sum(terms, distance);
}

// With the common factor taken out, which often leaves an index that the kernel computes anyway.
Value* Address::SumOfLevel(llvm::ArrayRef<Term> terms) const {
  const auto scale = [&](Value* value, uint64_t factor) {
    return llvm::isPowerOf2_64(factor)
               ? builder_.CreateShl(value, llvm::Log2_64(factor))
               : builder_.CreateMul(value, builder_.getInt(llvm::APInt(64, factor).trunc(type_->getBitWidth())));
  };
  const auto size_of = [](const Term& term) {
    return term.factor < 0 ? -static_cast<uint64_t>(term.factor) : term.factor;
  };
  uint64_t common = 0;
  for (const Term& term : terms) common = std::gcd(common, size_of(term));

  Value* sum = llvm::ConstantInt::get(type_, 0);
  if (common == 0) return sum;
  for (const Term& term : terms) {
    Value* value = term.value->getType()->isPointerTy() ? builder_.CreatePtrToInt(term.value, type_)
                                                        : builder_.CreateSExtOrTrunc(term.value, type_);
    value = scale(value, size_of(term) / common);
    sum = term.factor < 0 ? builder_.CreateSub(sum, value) : builder_.CreateAdd(sum, value);
  }
  return scale(sum, common);
}

// Outer loops' terms come first so that their sum can be hoisted, and uniform ones so that theirs is scalar. What tells
// neighbouring accesses apart comes last, so that they share the rest.
Value* Address::Sum(Terms terms, int64_t distance) const {
  const auto level_of = [](const Term& term) {
    return std::pair(term.loop_depth, !term.value->getType()->isPointerTy());
  };
  std::ranges::sort(terms, {}, [&](const Term& term) { return std::pair(level_of(term), !term.is_uniform); });
  Value* sum = llvm::ConstantInt::get(type_, 0);
  for (llvm::ArrayRef<Term> rest = terms; !rest.empty();) {
    const llvm::ArrayRef<Term> level =
        rest.take_while([&](const Term& term) { return level_of(term) == level_of(rest.front()); });
    sum = builder_.CreateAdd(sum, SumOfLevel(level));
    rest = rest.drop_front(level.size());
  }
  Value* displacement = builder_.getInt(llvm::APInt(64, displacement_ + distance).trunc(type_->getBitWidth()));
  return builder_.CreateAdd(sum, builder_.CreateAdd(SumOfLevel(steps_), displacement));
}

}  // namespace heddle::gen::lowering
