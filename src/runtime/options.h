// How one engine is set up.
#pragma once

#include <cstddef>
#include <cstdint>

namespace retrace {

enum class JitMode : uint8_t { All, Trace, Function, Baseline, Off };
enum class Stress : uint8_t { None, Jit, Deopt, Gc };

struct Options {
  struct Dump {  // To standard error.
    bool bytecode = false, traces = false, ir = false, assembly = false;
  };

  JitMode jit = JitMode::All;
  Stress stress = Stress::None;
  Dump dump;
  bool specializes = true;          // On callbacks.
  bool caches_machine_code = true;  // Else the cache has only bytecode.
  bool has_baseline_first = false;  // A warm function runs baseline code until it is hot.
  bool is_eager = false;            // A warm function is compiled, as in a later run, and need not get hot.
  bool stats = false;
  bool is_warming = false;  // Compile now what would otherwise take several runs to get hot.
  size_t heap_limit = size_t{4} << 30;
  size_t stack_size = size_t{3} << 20;  // How much of the thread's stack scripts may use.
};

}  // namespace retrace
