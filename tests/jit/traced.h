// Runs a script with the tracing JIT, and keeps what it dumped and counted.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "api/engine.h"
#include "interpreter/evaluate.h"

namespace retrace {

class Traced {
 public:
  explicit Traced(const std::string& source, Options::Dump dump = {})
      : engine_({.jit = JitMode::Trace, .dump = dump}, this + 1) {
    Vm& vm = engine_.vm();
    vm.stats.enable();
    testing::internal::CaptureStderr();
    bool threw = evaluate_script(vm, "test.js", source).threw();
    dump_ = testing::internal::GetCapturedStderr();
    EXPECT_FALSE(threw);
  }

  const std::string& dump() const { return dump_; }
  uint64_t count(std::string_view counter) {
    for (const auto& [name, value] : engine_.vm().stats.counters()) {
      if (name == counter) return value;
    }
    return 0;
  }

 private:
  Engine engine_;
  std::string dump_;
};

}  // namespace retrace
