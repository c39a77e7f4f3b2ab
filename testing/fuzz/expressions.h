#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

#include "testing/fuzz/reference.h"

namespace heddle::fuzz {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint32_t Below(uint32_t limit) { return engine_() % limit; }
  bool OneIn(uint32_t chances) { return Below(chances) == 0; }
  uint32_t Among(std::initializer_list<uint32_t> choices) { return choices.begin()[Below(choices.size())]; }

 private:
  std::mt19937_64 engine_;
};

// OpenCL C of type uint, and its meaning.
struct Expression {
  std::string text;
  std::function<uint32_t(const WorkItem&)> value;
};

Expression Literal(uint32_t value);
Expression Variable(size_t index);

// What an expression may refer to.
struct Scope {
  bool sees_groups = false;
  bool sees_shared = false;
  std::vector<size_t> counters;          // Variables of the enclosing loops.
  std::vector<size_t> uniform_counters;  // Those that are the same in the whole group.
};

class ExpressionMaker {
 public:
  ExpressionMaker(Dice& dice, const Scope& scope) : dice_(dice), scope_(scope) {}

  Expression Any(int depth);
  // The same in a whole work-group, though not always visibly.
  Expression Uniform(int depth);
  // Near-linear in the ids, as the indices of real kernels are, and below `limit`.
  Expression Index(uint32_t limit);
  Expression Condition(bool uniform);

 private:
  Expression Id();
  Expression NearLinear(int depth);
  Expression Load();
  Expression Combine(const Expression& a, const Expression& b);

  Dice& dice_;
  const Scope& scope_;
};

}  // namespace heddle::fuzz
