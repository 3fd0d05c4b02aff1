// Interrupts the Vm's thread at a steady rate, and notes where it is.
//
// A signal can come while a frame is half built. So the handler only copies words, from memory that it knows to be a
// stack, and follows none that points elsewhere. Whoever drains the samples must check each against what it knows to
// be alive, and must drain them before any of that is freed.
#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>
#include <functional>
#include <memory>
#include <span>

#include "runtime/vm.h"

namespace retrace::cli::report {

using PhaseTimes = std::array<double, static_cast<size_t>(Phase::Count)>;  // In milliseconds, like all times here.

struct Sample {
  static constexpr size_t kMaxDepth = 24;

  struct FrameWords {
    Code* code;
    const CompiledSites* compiled;
    uintptr_t place;  // Its pc, or its site.
  };

  double time;  // That the thread has run since the sample before.
  bool is_native;
  uintptr_t machine_code;                 // In the compiled code that is running, or that called what is. Or zero.
  bool is_in_runtime;                     // The second.
  std::array<uintptr_t, 6> callee_saved;  // The interpreter keeps its pc in one of these registers.
  size_t depth;
  std::array<FrameWords, kMaxDepth> frames;  // Innermost first.
};

class Sampler {
 public:
  static constexpr long kIntervalMicroseconds = 500;

  Sampler(Vm& vm, const void* stack_base);

  bool start();  // Gives false, with errno set, on failure.
  void stop();
  void add_code(std::span<const uint8_t> code);
  void drain(const std::function<void(const Sample&)>& take);

  // Once it has stopped: for how long the thread was not running, by the phase that it was in.
  const PhaseTimes& waiting() const { return waiting_; }

 private:
  static constexpr size_t kCapacity = 4096;

  static void on_signal(int signal, siginfo_t* info, void* context);
  void tick(const ucontext_t& context);
  bool is_on_a_stack(const Frame* frame) const;
  bool is_code(uintptr_t address) const { return address >= code_start_ && address < code_end_; }
  uintptr_t find_compiled_caller() const;
  void thin_out();

  Vm& vm_;
  const uintptr_t stack_base_;
  timer_t timer_{};
  std::atomic<uintptr_t> code_start_ = UINTPTR_MAX, code_end_ = 0;
  std::atomic<bool> is_paused_ = false;

  // The rest is the handler's, unless that is paused.
  std::unique_ptr<Sample[]> samples_ = std::make_unique_for_overwrite<Sample[]>(kCapacity);
  size_t count_ = 0;
  size_t stride_ = 1, ticks_ = 0;  // One tick in so many gives a sample.
  double wall_clock_ = 0, thread_clock_ = 0, unsampled_ = 0;
  PhaseTimes waiting_{};
};

}  // namespace retrace::cli::report
