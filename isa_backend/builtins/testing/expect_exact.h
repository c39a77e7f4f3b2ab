#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "isa_backend/builtins/testing/host_program.h"

namespace heddle::builtins {

struct Expectation {
  std::string expression;
  // From the arguments of one case. Empty where the specification leaves the result open.
  std::function<std::optional<Number>(const Numbers&)> reference;
};

inline void ExpectExact(const TargetInfo& target, const std::vector<Expectation>& expectations,
                        const NumberType& result, const std::vector<Column>& cases, int width = 1) {
  std::vector<std::string> expressions;
  expressions.reserve(expectations.size());
  for (const Expectation& expectation : expectations) expressions.push_back(expectation.expression);
  const std::vector<Numbers> results = Evaluate(target, expressions, result, cases, width);
  Numbers arguments(cases.size());
  for (size_t row = 0; row < cases[0].values.size(); ++row) {
    for (size_t i = 0; i < cases.size(); ++i) arguments[i] = cases[i].values[row];
    for (size_t i = 0; i < expectations.size(); ++i) {
      const std::optional<Number> expected = expectations[i].reference(arguments);
      ASSERT_TRUE(!expected || Identical(results[i][row], *expected))
          << expressions[i] << " at width " << width << " on " << target.name << Describe(cases, row) << " gave "
          << results[i][row] << " for " << *expected;
    }
  }
}

}  // namespace heddle::builtins
