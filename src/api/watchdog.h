// Enforces a time limit from a thread of its own, so that running code need only poll Vm::interrupt. Arming costs a
// lock and a look at the clock: the thread is woken only if the engine had been idle for a whole limit.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/vm.h"

namespace retrace::api {

class Watchdog {
 public:
  Watchdog(std::atomic<Interrupt>& interrupt, std::chrono::nanoseconds limit);
  ~Watchdog();

  void arm();
  void disarm();  // From then on it does not interrupt.

 private:
  using Clock = std::chrono::steady_clock;

  void watch();

  std::atomic<Interrupt>& interrupt_;
  const std::chrono::nanoseconds limit_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Clock::time_point> deadline_;
  bool is_parked_ = false, is_stopping_ = false;
  std::thread thread_;
};

// The first reason stands.
inline void request(std::atomic<Interrupt>& interrupt, Interrupt reason) {
  Interrupt none = Interrupt::None;
  interrupt.compare_exchange_strong(none, reason);
}

}  // namespace retrace::api
