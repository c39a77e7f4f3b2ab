#include "isa_backend/frontend/large_stack.h"

#include <pthread.h>

namespace heddle::frontend {

// Not llvm::thread, which aborts if the thread cannot start.
absl::Status RunOnLargeStack(absl::FunctionRef<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kLargeStackBytes);
  const auto run = [](void* function) -> void* {
    (*static_cast<absl::FunctionRef<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run, &work);
  pthread_attr_destroy(&attributes);
  if (error != 0) return absl::ResourceExhaustedError("cannot start the compiler's thread");
  pthread_join(thread, nullptr);
  return absl::OkStatus();
}

}  // namespace heddle::frontend
