#include "isa_backend/gen/isa/syntax.h"

namespace heddle::gen {

std::span<const Word<Type>> Words(Type) {
  using enum Type;
  static constexpr Word<Type> kWords[] = {{kUD, "ud"}, {kD, "d"},   {kUW, "uw"}, {kW, "w"},   {kUB, "ub"},
                                          {kB, "b"},   {kUQ, "uq"}, {kQ, "q"},   {kHF, "hf"}, {kF, "f"},
                                          {kDF, "df"}, {kUV, "uv"}, {kV, "v"},   {kVF, "vf"}};
  return kWords;
}

std::span<const Word<File>> Words(File) {
  using enum File;
  static constexpr Word<File> kWords[] = {{kGeneral, "r"},
                                          {kNull, "null"},
                                          {kAddress, "a"},
                                          {kAccumulator, "acc"},
                                          {kFlag, "f"},
                                          {kChannelEnable, "ce"},
                                          {kMessageControl, "msg"},
                                          {kStackPointer, "sp"},
                                          {kState, "sr"},
                                          {kControl, "cr"},
                                          {kNotification, "n"},
                                          {kInstructionPointer, "ip"},
                                          {kThreadDependency, "tdr"},
                                          {kTimestamp, "tm"},
                                          {kFlowControl, "fc"},
                                          {kDebug, "dbg"}};
  return kWords;
}

std::span<const Word<MathFunction>> Words(MathFunction) {
  using enum MathFunction;
  static constexpr Word<MathFunction> kWords[] = {
      {kInv, "inv"},          {kLog, "log"},           {kExp, "exp"},   {kSqrt, "sqt"},    {kRsqrt, "rsqt"},
      {kSin, "sin"},          {kCos, "cos"},           {kFdiv, "fdiv"}, {kPow, "pow"},     {kIntDivide, "idiv"},
      {kIntQuotient, "iqot"}, {kIntRemainder, "irem"}, {kInvm, "invm"}, {kRsqrtm, "rsqtm"}};
  return kWords;
}

std::span<const Word<SyncFunction>> Words(SyncFunction) {
  using enum SyncFunction;
  static constexpr Word<SyncFunction> kWords[] = {
      {kNop, "nop"}, {kAllRead, "allrd"}, {kAllWrite, "allwr"}, {kBarrier, "bar"}, {kHost, "host"}};
  return kWords;
}

std::span<const Word<SharedFunction>> Words(SharedFunction) {
  using enum SharedFunction;
  static constexpr Word<SharedFunction> kWords[] = {
      {kNull, "null"},          {kSampler, "smpl"},  {kGateway, "gtwy"},           {kDataPort2, "dc2"},
      {kRenderCache, "rc"},     {kUrb, "urb"},       {kThreadSpawner, "ts"},       {kMotionEstimation, "vme"},
      {kConstantCache, "dcro"}, {kDataPort0, "dc0"}, {kPixelInterpolator, "pixi"}, {kDataPort1, "dc1"},
      {kCheckAndRefine, "cre"}};
  return kWords;
}

std::span<const Word<Condition>> Words(Condition) {
  using enum Condition;
  static constexpr Word<Condition> kWords[] = {{kNone, ""},          {kEqual, "eq"},          {kNotEqual, "ne"},
                                               {kGreater, "gt"},     {kGreaterOrEqual, "ge"}, {kLess, "lt"},
                                               {kLessOrEqual, "le"}, {kOverflow, "ov"},       {kUnordered, "un"}};
  return kWords;
}

std::span<const Word<Predicate>> Words(Predicate) {
  using enum Predicate;
  static constexpr Word<Predicate> kWords[] = {
      {kNormal, ""},       {kNone, ""},         {kAnyV, "anyv"},     {kAllV, "allv"},    {kAny2H, "any2h"},
      {kAll2H, "all2h"},   {kAny4H, "any4h"},   {kAll4H, "all4h"},   {kAny8H, "any8h"},  {kAll8H, "all8h"},
      {kAny16H, "any16h"}, {kAll16H, "all16h"}, {kAny32H, "any32h"}, {kAll32H, "all32h"}};
  return kWords;
}

std::span<const Word<Option>> Words(Option) {
  static constexpr Word<Option> kWords[] = {
      {&Instruction::write_accumulator, "AccWrEn"},
      {&Instruction::atomic, "Atomic"},
      {&Instruction::breakpoint, "Breakpoint"},
      {&Instruction::compacted, "Compacted"},
      {&Instruction::no_dependency_check, "NoDDChk"},
      {&Instruction::no_dependency_clear, "NoDDClr"},
      {&Instruction::no_source_dependency, "NoSrcDepSet"},
      {&Instruction::switch_thread, "Switch"},
      {&Instruction::serialize, "Serialize"},
  };
  return kWords;
}

bool IsNumbered(File file) {
  return file != File::kNull && file != File::kChannelEnable && file != File::kStackPointer &&
         file != File::kInstructionPointer;
}

uint32_t SubregisterUnit(const Operand& operand) {
  return operand.file == File::kMessageControl || operand.file == File::kFlowControl ? 1 : SizeOf(operand.type);
}

}  // namespace heddle::gen
