// The `retrace` command.

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "api/engine.h"
#include "cli/allocator.h"
#include "cli/cache_command.h"
#include "cli/command_line.h"
#include "cli/error_report.h"
#include "cli/stats_report.h"
#include "cli/timeout.h"
#include "cli/watchers.h"
#include "host/host.h"
#include "host/output.h"
#include "host/program.h"

namespace retrace::cli {

namespace {

using Action = CommandLine::Action;
using host::complain;

// Gives the exit status.
int report_failure(Vm& vm) {
  // Showing the value may run the program's code, and so be interrupted too.
  std::string report = vm.is_terminating() ? "" : report_uncaught(vm, vm.take_exception());
  switch (vm.interrupt.load()) {
    case Interrupt::None:
      host::write_all(STDERR_FILENO, report);
      return host::Host::of(vm).exit_code.value_or(kFailure);
    case Interrupt::Timeout:
      host::write_all(STDERR_FILENO, kTimeoutMessage);
      return kFailure;
    case Interrupt::OutOfMemory:
      complain(fmt::format("out of memory: the heap is limited to {}M (see --max-heap)", vm.options.heap_limit >> 20));
      return kFailure;
    case Interrupt::Exit:
      return host::Host::of(vm).exit_code.value_or(0);
  }
  UNREACHABLE();
}

// Scripts get at most half of the stack: the arguments and the environment may take a quarter, and the engine needs
// some below the limit.
size_t usable_stack_size(size_t wanted) {
#ifdef __SANITIZE_ADDRESS__
  wanted *= 4;  // Instrumented frames are larger.
#endif
  rlimit limit{};
  return getrlimit(RLIMIT_STACK, &limit) == 0 ? std::min<size_t>(wanted, limit.rlim_cur / 2) : wanted;
}

// Not inlined, so that all of its frame lies below `stack_base`. The heap is not torn down: the system is quicker.
[[noreturn, gnu::noinline]] void run_and_exit(CommandLine& line, const void* stack_base) {
  line.engine.stack_size = usable_stack_size(line.engine.stack_size);
  std::optional<cache::Settings> cache = cache_settings(line);
  Engine engine(line.engine, stack_base, cache);
  Vm& vm = engine.vm();
  if (line.timeout_seconds > 0 && !start_timeout(vm, line.timeout_seconds)) {
    complain(fmt::format("cannot set the --timeout: {}", std::strerror(errno)));
    _exit(kFailure);
  }

  std::unique_ptr<Watchers> watchers;
  if (!line.report.empty() || line.has_perf_map || line.engine.is_warming) [[unlikely]]
    watchers = Watchers::start(vm, line, stack_base);

  bool failed = host::run_program(vm, line.launch).threw();
  if (watchers) watchers->clear_terminal();
  int status = failed ? report_failure(vm) : host::Host::of(vm).exit_code.value_or(0);
  if (!line.report.empty()) cancel_timeout();
  int error = 0;
  if (cache) {
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files must only fail the write.
    error = engine.save_cache();
    if (watchers) watchers->clear_terminal();
    if (error != 0 && line.engine.is_warming) {
      complain(fmt::format("cannot write the cache in '{}': {}", cache->directory, std::strerror(error)));
      if (status == 0) status = kFailure;
    }
  }
  if (watchers && !watchers->finish(status, error == 0) && status == 0) status = kFailure;
  if (line.engine.stats) {
    vm.stats.enter(Phase::Interpreting);  // Books the time of the current phase.
    host::write_all(STDERR_FILENO, line.stats_as_json ? stats_as_json(vm.stats) : stats_as_text(vm.stats));
  }
  _exit(status);
}

}  // namespace

}  // namespace retrace::cli

int main(int argc, char** argv) {
  using namespace retrace;
  cli::tune_allocator();
  cli::CommandLine line = cli::parse_command_line(argc, argv);
  switch (line.action) {
    case cli::Action::Help:
      return host::write_all(STDOUT_FILENO, cli::help_text()) ? 0 : cli::kFailure;
    case cli::Action::Version:
      return host::write_all(STDOUT_FILENO, "retrace " RETRACE_VERSION "\n") ? 0 : cli::kFailure;
    case cli::Action::NodeVersion:
      return host::write_all(STDOUT_FILENO, fmt::format("v{}\n", host::kNodeVersion)) ? 0 : cli::kFailure;
    case cli::Action::V8Options:
      return host::write_all(STDOUT_FILENO, cli::v8_options_text()) ? 0 : cli::kFailure;
    case cli::Action::Refuse:
      host::complain(line.refusal + "\nTry 'retrace --help'.");
      return cli::kBadUsage;
    case cli::Action::CacheInfo:
    case cli::Action::CacheClear:
    case cli::Action::CacheVerify:
      return cli::run_cache_command(line);
    default:
      cli::run_and_exit(line, __builtin_frame_address(0));
  }
}
