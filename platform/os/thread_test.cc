#include "platform/os/thread.h"

#include <csignal>
#include <future>
#include <vector>

#include "gtest/gtest.h"

namespace heddle::os {
namespace {

TEST(Thread, BlocksTheHostsSignalsButNotFaults) {
  std::promise<sigset_t> promise;
  std::future<sigset_t> future = promise.get_future();
  ASSERT_TRUE(StartBackgroundThread("test", [shared = std::make_shared<decltype(promise)>(std::move(promise))] {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, nullptr, &mask);
    shared->set_value(mask);
  }));
  sigset_t mask = future.get();
  EXPECT_TRUE(sigismember(&mask, SIGINT));
  EXPECT_FALSE(sigismember(&mask, SIGSEGV));
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  EXPECT_FALSE(sigismember(&mask, SIGINT));
}

TEST(Thread, CallsOnAnotherStack) {
  std::vector<std::byte> stack(1 << 16);
  void* frame = nullptr;
  CallOnStack(stack.data() + stack.size(), [&] { frame = __builtin_frame_address(0); });
  EXPECT_GT(frame, stack.data());
  EXPECT_LT(frame, stack.data() + stack.size());
}

}  // namespace
}  // namespace heddle::os
