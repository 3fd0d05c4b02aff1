// --perf-map: names compiled code for Linux's perf, which reads /tmp/perf-PID.map.
#pragma once

#include <string>

#include "runtime/observer.h"

namespace retrace::cli {

class PerfMap final : public Observer {
 public:
  static std::string path();

  bool open();  // Gives false, with errno set, on failure.
  void on_installed(const CompiledCode& code) override;

 private:
  int descriptor_ = -1;
};

}  // namespace retrace::cli
