#include "api/watchdog.h"

namespace retrace::api {

// Capped, so that a deadline cannot overflow.
Watchdog::Watchdog(std::atomic<Interrupt>& interrupt, std::chrono::nanoseconds limit)
    : interrupt_(interrupt), limit_(std::min(limit, limit.max() / 2)), thread_(&Watchdog::watch, this) {}

Watchdog::~Watchdog() {
  {
    std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Watchdog::arm() {
  std::lock_guard lock(mutex_);
  deadline_ = Clock::now() + limit_;
  if (std::exchange(is_parked_, false)) changed_.notify_one();
}

void Watchdog::disarm() {
  std::lock_guard lock(mutex_);
  deadline_.reset();
}

// No deadline that is set during a sleep can come before the end of it.
void Watchdog::watch() {
  std::unique_lock lock(mutex_);
  bool was_idle = false;
  while (!is_stopping_) {
    Clock::time_point now = Clock::now();
    if (deadline_ && *deadline_ <= now) {
      request(interrupt_, Interrupt::Timeout);
      deadline_.reset();
    }
    is_parked_ = !deadline_ && was_idle;
    was_idle = !deadline_ && !is_parked_;
    if (is_parked_) {
      changed_.wait(lock);
    } else {
      changed_.wait_until(lock, deadline_.value_or(now + limit_));
    }
  }
}

}  // namespace retrace::api
