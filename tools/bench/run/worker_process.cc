#include "tools/bench/run/worker_process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "platform/base/status_macros.h"

namespace heddle::bench {
namespace {

void SeeOnly(const std::filesystem::path& driver) {
  setenv("OCL_ICD_VENDORS", driver.c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  // A driver from conda needs the newer libstdc++ that came with it, but this program would load the system's first.
  for (const std::filesystem::path& folder : {driver.parent_path(), driver.parent_path().parent_path()}) {
    const std::filesystem::path library = folder / "libstdc++.so.6";
    if (access(library.c_str(), R_OK) != 0) continue;
    const char* others = std::getenv("LD_PRELOAD");
    setenv("LD_PRELOAD", absl::StrCat(others == nullptr ? "" : others, " ", library.c_str()).c_str(), 1);
  }
}

[[noreturn]] void BecomeWorker(int socket, const std::string& driver, const std::vector<std::string>& arguments) {
  dup2(socket, kWorkerSocket);
  fcntl(kWorkerSocket, F_SETFD, 0);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // What kernels print stays out of the results.
  if (!driver.empty()) SeeOnly(std::filesystem::absolute(driver));
  std::error_code error;
  const std::string program = std::filesystem::read_symlink("/proc/self/exe", error);
  std::vector<const char*> words = {program.c_str(), kWorkerOption};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  execv(program.c_str(), const_cast<char* const*>(words.data()));
  _exit(EXIT_FAILURE);
}

}  // namespace

WorkerProcess::~WorkerProcess() {
  if (process_ != 0) Stop().IgnoreError();
}

absl::StatusOr<std::vector<DeviceInfo>> WorkerProcess::Start() {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) return absl::ErrnoToStatus(errno, "socketpair");
  const pid_t process = fork();
  if (process < 0) return absl::ErrnoToStatus(errno, "fork");
  if (process == 0) BecomeWorker(sockets[1], driver_, arguments_);
  close(sockets[1]);
  process_ = process;
  socket_ = sockets[0];
  if (std::vector<DeviceInfo> devices; Receive(socket_, devices)) return devices;
  return Stop();
}

absl::StatusOr<Reply> WorkerProcess::Ask(const Request& request) {
  if (process_ == 0) RETURN_IF_ERROR(Start().status());
  Reply reply;
  if (!Send(socket_, request) || !Receive(socket_, reply)) return Stop();
  RETURN_IF_ERROR(absl::Status(reply.code, reply.message));
  return reply;
}

absl::Status WorkerProcess::Stop() {
  close(socket_);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return absl::AbortedError(WIFSIGNALED(status)
                                ? absl::StrCat("the driver's process crashed: ", strsignal(WTERMSIG(status)))
                                : absl::StrCat("the driver's process exited with status ", WEXITSTATUS(status)));
}

}  // namespace heddle::bench
