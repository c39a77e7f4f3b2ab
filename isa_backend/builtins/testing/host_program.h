// Runs linked builtins as scalar code on the host, without the optimiser or the vectoriser.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "isa_backend/abi/target_info.h"
#include "isa_backend/builtins/testing/numbers.h"

namespace heddle::builtins {

// The x86-64 levels that this machine can run, from the lowest, which lacks fma and half conversions.
const std::vector<TargetInfo>& HostLevels();

// Aborts if the source does not build, or if its code imports more than a kernel may. The source stands in for
// a primitive such as __heddle_work_dim by defining fake__heddle_work_dim.
class HostProgram {
 public:
  HostProgram(const TargetInfo& target, const std::string& source, const char* options = "-cl-std=CL3.0");
  ~HostProgram();

  // Calls the source's function `run`.
  template <typename Result = void, typename... Arguments>
  Result Run(Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(entry_)(arguments...);
  }

  const std::vector<std::string>& printf_strings() const { return printf_strings_; }

 private:
  struct Code;

  std::unique_ptr<Code> code_;
  void* entry_ = nullptr;
  std::vector<std::string> printf_strings_;
};

// Evaluates expressions in x, y, z and w, which hold `width` cases at a time. T is the type of x.
// Returns the results of each expression, case by case.
std::vector<Numbers> Evaluate(const TargetInfo& target, const std::vector<std::string>& expressions,
                              const NumberType& result, const std::vector<Column>& cases, int width = 1);

}  // namespace heddle::builtins
