// What the engine's events mean to somebody who writes JavaScript.
#pragma once

#include <string_view>

#include "runtime/observer.h"

namespace retrace::cli::report {

struct Explanation {
  enum class Kind : uint8_t { Deoptimization, Invalidation, Abort, Cache };

  Kind kind;
  std::string_view title, detail;
};

// Each lasts for ever, so its address names it.
const Explanation& explain_exit(ExitCause cause, bytecode::Opcode opcode);
const Explanation& explain_setback(std::string_view counter);

}  // namespace retrace::cli::report
