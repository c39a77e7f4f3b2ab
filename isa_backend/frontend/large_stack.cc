#include "isa_backend/frontend/large_stack.h"

#include <pthread.h>

#include <csetjmp>
#include <mutex>
#include <string>

#include "llvm/Support/ErrorHandling.h"

namespace heddle::frontend {
namespace {

struct Job {
  absl::FunctionRef<void()> work;
  std::jmp_buf escape;
  absl::Status status;
};

thread_local Job* current_job = nullptr;

// LLVM ends the process if this returns. What the job had allocated is given up; the handler is that of our own,
// hidden copy of LLVM.
void AbandonJob(void*, const char* reason, bool) {
  if (!current_job) return;
  current_job->status = absl::InternalError(std::string("LLVM failed: ") + reason);
  std::longjmp(current_job->escape, 1);
}

void* RunJob(void* job) {
  current_job = static_cast<Job*>(job);
  if (setjmp(current_job->escape) == 0) current_job->work();
  return nullptr;
}

}  // namespace

absl::Status RunOnLargeStack(absl::FunctionRef<void()> work) {
  static std::once_flag installed;
  std::call_once(installed, [] { llvm::install_fatal_error_handler(AbandonJob); });

  // Not llvm::thread, which aborts if the thread cannot start.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kLargeStackBytes);
  Job job = {.work = work};
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, RunJob, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) return absl::ResourceExhaustedError("cannot start the compiler's thread");
  pthread_join(thread, nullptr);
  return job.status;
}

}  // namespace heddle::frontend
