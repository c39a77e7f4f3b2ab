#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/bench/run/channel.h"

namespace heddle::bench {

// Each device runs in a process of its own. A crash then costs one measurement, and drivers need not share libraries.
class WorkerProcess {
 public:
  // `driver` is a library or an .icd file, or empty for the installed drivers. `arguments` are this program's.
  WorkerProcess(std::string driver, std::vector<std::string> arguments)
      : driver_(std::move(driver)), arguments_(std::move(arguments)) {}
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  absl::StatusOr<std::vector<DeviceInfo>> Start();
  // Starts the process if it is not running.
  absl::StatusOr<Reply> Ask(const Request& request);

 private:
  // Waits for the process, and says how it ended.
  absl::Status Stop();

  std::string driver_;
  std::vector<std::string> arguments_;
  pid_t process_ = 0;
  int socket_ = -1;
};

}  // namespace heddle::bench
