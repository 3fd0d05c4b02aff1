#include "cli/report/sampler.h"

#include <ucontext.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>

#include "cli/signal_timer.h"

namespace retrace::cli::report {

namespace {

double read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

bool runs_the_program(Phase phase) {
  return phase == Phase::Interpreting || phase == Phase::Native || phase == Phase::Recording;
}

// Gives the address of the instruction. Without the registers, the interpreter is placed at its last slow path.
uintptr_t read_registers([[maybe_unused]] const ucontext_t& context, Sample& sample) {
  sample.callee_saved = {};
#ifdef __x86_64__
  const auto& registers = context.uc_mcontext.gregs;
  std::ranges::transform(std::array{REG_RBX, REG_RBP, REG_R12, REG_R13, REG_R14, REG_R15}, sample.callee_saved.begin(),
                         [&](int number) { return static_cast<uintptr_t>(registers[number]); });
  return static_cast<uintptr_t>(registers[REG_RIP]);
#else
  return 0;
#endif
}

}  // namespace

Sampler::Sampler(Vm& vm, const void* stack_base) : vm_(vm), stack_base_(reinterpret_cast<uintptr_t>(stack_base)) {}

// A timer on the thread's own clock would fire only at the kernel's ticks, which are too rare for a short run. A
// program cannot listen for a real-time signal, as it can for SIGPROF.
bool Sampler::start() {
  find_compiled_caller();  // The unwinder sets itself up at its first use, which must not be in the handler.
  wall_clock_ = read_clock(CLOCK_MONOTONIC);
  thread_clock_ = read_clock(CLOCK_THREAD_CPUTIME_ID);

  constexpr timespec kInterval{0, kIntervalMicroseconds * 1000};
  std::optional<timer_t> timer = start_signal_timer(SIGRTMIN, on_signal, this, {kInterval, kInterval});
  timer_ = timer.value_or(timer_t{});
  return timer.has_value();
}

void Sampler::stop() {
  timer_delete(timer_);
  std::signal(SIGRTMIN, SIG_IGN);
}

void Sampler::add_code(std::span<const uint8_t> code) {
  auto start = reinterpret_cast<uintptr_t>(code.data());
  code_start_ = std::min(code_start_.load(), start);
  code_end_ = std::max(code_end_.load(), start + code.size());
}

void Sampler::drain(const std::function<void(const Sample&)>& take) {
  is_paused_ = true;
  std::for_each_n(samples_.get(), std::exchange(count_, 0), take);
  stride_ = 1;
  is_paused_ = false;
}

void Sampler::on_signal(int /*signal*/, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER) return;
  int error = errno;
  auto* sampler = static_cast<Sampler*>(info->si_value.sival_ptr);
  if (!sampler->is_paused_) sampler->tick(*static_cast<ucontext_t*>(context));
  errno = error;
}

[[gnu::no_sanitize_address]] void Sampler::tick(const ucontext_t& context) {
  double wall_clock = read_clock(CLOCK_MONOTONIC), thread_clock = read_clock(CLOCK_THREAD_CPUTIME_ID);
  double running = thread_clock - std::exchange(thread_clock_, thread_clock);
  Phase phase = vm_.stats.phase();
  waiting_[static_cast<size_t>(phase)] += wall_clock - std::exchange(wall_clock_, wall_clock) - running;
  if (!runs_the_program(phase)) return;
  unsampled_ += running;
  if (++ticks_ % stride_ != 0) return;

  if (count_ == kCapacity) thin_out();
  Sample& sample = samples_[count_++];
  sample.time = std::exchange(unsampled_, 0);
  sample.is_native = phase == Phase::Native;
  sample.machine_code = read_registers(context, sample);
  sample.is_in_runtime = !is_code(sample.machine_code);
  if (sample.is_in_runtime) sample.machine_code = sample.is_native ? find_compiled_caller() : 0;
  sample.depth = 0;
  for (const Frame* frame = vm_.top_frame; sample.depth < Sample::kMaxDepth && is_on_a_stack(frame);
       frame = frame->caller)
    sample.frames[sample.depth++] = {frame->code, frame->compiled, reinterpret_cast<uintptr_t>(frame->pc)};
}

bool Sampler::is_on_a_stack(const Frame* frame) const {
  auto address = reinterpret_cast<uintptr_t>(frame);
  auto is_within = [&](uintptr_t start, uintptr_t end) {
    return address >= start && address < end && end - address >= sizeof(Frame);
  };
  return address % alignof(Frame) == 0 && (is_within(StackLimit::stack_pointer(), stack_base_) ||
                                           is_within(reinterpret_cast<uintptr_t>(vm_.frame_stack.base()),
                                                     reinterpret_cast<uintptr_t>(vm_.frame_stack.top)));
}

// Compiled code says where it is only before a call that can throw. The unwinder finds its tables through
// _dl_find_object, which takes no lock, and it stops at code that has none.
uintptr_t Sampler::find_compiled_caller() const {
  struct Search {
    const Sampler& sampler;
    int frames_left = 48;
    uintptr_t found = 0;
  } search{*this};
  auto visit = [](_Unwind_Context* frame, void* argument) {
    Search& own = *static_cast<Search*>(argument);
    if (own.sampler.is_code(_Unwind_GetIP(frame))) own.found = _Unwind_GetIP(frame);
    return own.found == 0 && --own.frames_left > 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &search);
  return search.found;
}

// A loop may run for hours with nothing to drain the samples. Every other one then stands for two.
void Sampler::thin_out() {
  count_ /= 2;
  for (size_t index = 0; index < count_; ++index) {
    samples_[2 * index + 1].time += samples_[2 * index].time;
    samples_[index] = samples_[2 * index + 1];
  }
  stride_ *= 2;
}

}  // namespace retrace::cli::report
