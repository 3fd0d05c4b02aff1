#include "cli/watchers.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "cli/report/page.h"
#include "host/output.h"

namespace retrace::cli {

namespace {

bool complain_of(std::string_view what) {
  const char* reason = std::strerror(errno);
  host::complain(fmt::format("cannot {}: {}", what, reason));
  return false;
}

bool write_report(const std::string& path, std::string_view page) {
  int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  return (descriptor >= 0 && host::write_all(descriptor, page) && close(descriptor) == 0) ||
         complain_of(fmt::format("write the report '{}'", path));
}

bool can_show_progress() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string ending_of(const Vm& vm, int status) {
  if (vm.interrupt == Interrupt::Timeout) return "stopped by --timeout";
  return vm.interrupt == Interrupt::OutOfMemory ? "out of memory" : fmt::format("exit status {}", status);
}

}  // namespace

std::unique_ptr<Watchers> Watchers::start(Vm& vm, const CommandLine& line, const void* stack_base) {
  std::unique_ptr<Watchers> watchers(new Watchers(vm, line));
  if (line.has_perf_map) {
    if (!watchers->perf_map_.emplace().open()) complain_of("create " + PerfMap::path()), _exit(kFailure);
    watchers->all_.push_back(&*watchers->perf_map_);
  }
  if (!line.report.empty()) {
    if (!write_report(line.report, report::unfinished_page())) _exit(kFailure);
    char buffer[PATH_MAX];
    watchers->report_path_ = realpath(line.report.c_str(), buffer) != nullptr ? buffer : line.report;
    if (getcwd(buffer, sizeof buffer) != nullptr) watchers->directory_ = buffer;
    if (!watchers->profiler_.emplace(vm, stack_base).start()) complain_of("start a timer"), _exit(kFailure);
    watchers->all_.push_back(&*watchers->profiler_);
  }
  if (line.engine.is_warming && can_show_progress()) watchers->all_.push_back(&watchers->progress_.emplace());
  if (watchers->all_.empty()) return nullptr;
  vm.observer = watchers.get();
  return watchers;
}

void Watchers::clear_terminal() {
  if (progress_) progress_->erase();
}

bool Watchers::finish(int status, bool is_saved) {
  if (progress_ && is_saved) progress_->finish();
  if (!profiler_) return true;
  std::signal(SIGXFSZ, SIG_IGN);
  const host::Launch& launch = line_.launch;
  report::Run run{.program = launch.input == host::Launch::Input::File   ? launch.subject
                             : launch.input == host::Launch::Input::Text ? "[eval]"
                                                                         : "[stdin]",
                  .directory = directory_,
                  .ending = ending_of(vm_, status),
                  .has_cache = line_.uses_cache};
  return write_report(report_path_, report::render_page(run, profiler_->finish()));
}

}  // namespace retrace::cli
