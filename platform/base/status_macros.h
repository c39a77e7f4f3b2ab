#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// ASSIGN_OR_RETURN(auto value, FunctionReturningStatusOr());
#define ASSIGN_OR_RETURN(target, expression) \
  HEDDLE_ASSIGN_THROUGH(HEDDLE_JOIN(status_or_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define HEDDLE_ASSIGN_THROUGH(holder, target, expression) \
  auto holder = (expression);                             \
  if (!holder.ok()) return holder.status();               \
  target = *std::move(holder)
// NOLINTEND(bugprone-macro-parentheses)
#define HEDDLE_JOIN(a, b) HEDDLE_JOIN_EXPANDED(a, b)
#define HEDDLE_JOIN_EXPANDED(a, b) a##b
