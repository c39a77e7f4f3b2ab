#include "platform/task/pool.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <latch>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace heddle::task {
namespace {

bool CoversOnce(Pool& pool, uint64_t count, uint64_t grain) {
  std::vector<int> visits(count);
  pool.ParallelFor(count, grain, [&](uint64_t first, uint64_t end) {
    while (first < end) ++visits[first++];
  });
  return std::ranges::all_of(visits, [](int n) { return n == 1; });
}

// Returns only if every seat is taken at once.
void MeetOnEverySeat(Pool& pool) {
  std::latch everyone(pool.threads());
  pool.ParallelFor(pool.threads(), 1, [&](uint64_t, uint64_t) { everyone.arrive_and_wait(); });
}

TEST(Pool, CoversRangesFromSeveralThreadsAtOnce) {
  for (const int threads : {1, 2, 5}) {
    Pool& pool = Pool::Create(threads);
    std::vector<std::jthread> callers;
    callers.reserve(3);
    for (int caller = 0; caller < 3; ++caller) {
      callers.emplace_back([&] {
        for (uint64_t count = 0; count < 3000; count += 37) EXPECT_TRUE(CoversOnce(pool, count, count % 11));
      });
    }
  }
}

TEST(Pool, TheReserveTakesTheSeatThatNoGuestDoes) {
  Pool& pool = Pool::Create(3);
  Notification done;
  pool.Post([&] {
    MeetOnEverySeat(pool);
    done.Notify();
  });
  done.Wait();
  EXPECT_TRUE(done.IsNotified());
}

TEST(Pool, AGuestRunsChunksAndNoMoreThreadsRunThanThereAreSeats) {
  Pool& pool = Pool::Create(2);
  std::atomic<int> running = 0;
  std::atomic<bool> crowded = false;
  std::atomic<bool> guest_ran = false;
  Notification done;
  Pool::Guest guest(pool);
  pool.Post([&, guest_id = std::this_thread::get_id()] {
    while (!guest_ran) {
      pool.ParallelFor(64, 1, [&](uint64_t, uint64_t) {
        if (++running > 2) crowded = true;
        if (std::this_thread::get_id() == guest_id) guest_ran = true;
        std::this_thread::yield();
        --running;
      });
    }
    done.Notify();
  });
  while (!done.IsNotified()) guest.HelpUntil(done);
  EXPECT_FALSE(crowded);
}

TEST(Pool, ATaskDoesNotWaitForALongOne) {
  Pool& pool = Pool::Create(2);
  Notification second_ran;
  Notification done;
  pool.Post([&] {
    second_ran.Wait();
    done.Notify();
  });
  pool.Post([&] { second_ran.Notify(); });
  done.Wait();
  EXPECT_TRUE(second_ran.IsNotified());
}

TEST(Pool, AForkedChildGetsItsOwnThreads) {
  Pool& pool = Pool::Create(3);
  MeetOnEverySeat(pool);
  const pid_t child = fork();
  if (child == 0) {
    MeetOnEverySeat(pool);
    _exit(CoversOnce(pool, 1000, 1) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(CoversOnce(pool, 1000, 1));
}

}  // namespace
}  // namespace heddle::task
