// Those of the report, the map for perf and the display of progress that a command line asks for, as one observer.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cli/command_line.h"
#include "cli/perf_map.h"
#include "cli/progress.h"
#include "cli/report/profiler.h"

namespace retrace::cli {

class Watchers final : public Observer {
 public:
  // Null if there are none. Ends the process if one of them cannot start.
  static std::unique_ptr<Watchers> start(Vm& vm, const CommandLine& line, const void* stack_base);

  void clear_terminal();  // Of the line that shows progress.
  // After the cache is saved, or has failed to be. Gives false, having said why, if the report cannot be written.
  bool finish(int status, bool is_saved);

  bool counts_exits() const override { return profiler_.has_value(); }
  void on_prepared(Code& code) override { tell(&Observer::on_prepared, code); }
  void on_sweep(const gc::Marker& marker) override { tell(&Observer::on_sweep, marker); }
  void on_installed(const CompiledCode& code) override { tell(&Observer::on_installed, code); }
  void on_released(const uint8_t* code) override { tell(&Observer::on_released, code); }
  void on_exit(const uint8_t* code, uint32_t exit, ExitCause cause, uint32_t site, bool is_taken) override {
    tell(&Observer::on_exit, code, exit, cause, site, is_taken);
  }
  void on_setback(std::string_view reason, CodePosition position) override {
    tell(&Observer::on_setback, reason, position);
  }
  void on_pack_rejected(std::string_view reason, const Source& source) override {
    tell(&Observer::on_pack_rejected, reason, source);
  }
  void on_saving(size_t done, size_t total) override { tell(&Observer::on_saving, done, total); }
  void on_output(int descriptor, std::string_view text) override { tell(&Observer::on_output, descriptor, text); }

 private:
  Watchers(Vm& vm, const CommandLine& line) : vm_(vm), line_(line) {}

  void tell(auto event, auto&... arguments) {
    for (Observer* observer : all_) (observer->*event)(arguments...);
  }

  Vm& vm_;
  const CommandLine& line_;
  std::string report_path_;  // Absolute, since the program may change directory.
  std::string directory_;
  std::optional<report::Profiler> profiler_;
  std::optional<PerfMap> perf_map_;
  std::optional<Progress> progress_;
  std::vector<Observer*> all_;
};

}  // namespace retrace::cli
