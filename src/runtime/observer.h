// How the engine tells a profiler, or a display of progress, what it is doing. A Vm has no observer by default, and
// only slow paths ask. Every call comes on the Vm's thread, and none may allocate in the heap.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "runtime/frame.h"

namespace retrace {

class Vm;
struct Source;
namespace gc {
class Marker;
}

enum class Tier : uint8_t { Interpreter, Trace, Function, Baseline, RegExp };

// Machine code that is about to run. Until it is released, the address of its bytes names it.
struct CompiledCode {
  Tier tier;
  std::span<const uint8_t> bytes{};
  bool is_from_cache = false;
  std::string_view pattern{};  // Of a regular expression, which has none of the rest. Good only during the call.

  CodePosition start{};  // In its function. For a trace, that is the header of its loop.
  const CompiledSites* sites = nullptr;
  std::function<uint32_t(size_t offset)> site_at{};  // What the instruction there was compiled from.
  bool pushes_frame = false;

  bool is_merged = false;             // A root trace that takes the place of a whole tree.
  const uint8_t* parent = nullptr;    // Of a branch trace,
  uint32_t parent_exit = 0;           // with the exit that leads to it,
  const uint64_t* entries = nullptr;  // and how often that has been taken since, if exits are counted.
};

enum class ExitCause : uint8_t {
  WrongGuess,  // About the operands of the instruction.
  NewPath,
  Exception,
  Hoisted,   // A guess that was checked ahead of the loop.
  Mismatch,  // Of the values that the code was entered with.
  InnerLoop,
  Routine,  // The engine's own business.
};

class Observer {
 public:
  virtual ~Observer() = default;

  // Whether a branch trace is to be entered through a counter.
  virtual bool counts_exits() const { return false; }

  virtual void on_prepared(Code& /*code*/) {}
  // What is not marked is still intact, and is about to be destroyed.
  virtual void on_sweep(const gc::Marker& /*marker*/) {}

  virtual void on_installed(const CompiledCode& /*code*/) {}
  virtual void on_released(const uint8_t* /*code*/) {}  // Not for a regular expression.
  // Says what an exit is for: when it is taken to the interpreter, and before a branch is installed on it. The function
  // of a position in cached code is null until it has turned up, so the site is given instead.
  virtual void on_exit(const uint8_t* /*code*/, uint32_t /*exit*/, ExitCause, uint32_t /*site*/, bool /*is_taken*/) {}

  // A recording, some compiled code or a pack came to nothing. The reason is the name of the counter that counts it.
  virtual void on_setback(std::string_view /*reason*/, CodePosition /*position*/) {}
  virtual void on_pack_rejected(std::string_view /*reason*/, const Source& /*source*/) {}

  virtual void on_saving(size_t /*done*/, size_t /*total*/) {}  // In sources.
  // The program, or a process that it starts, is about to write there. The text is empty if it is not known.
  virtual void on_output(int /*descriptor*/, std::string_view /*text*/) {}
};

// Each counts it, and tells the observer.
void count_setback(Vm& vm, std::string_view counter, CodePosition position);
void count_rejection(Vm& vm, std::string_view counter, const Source& source);

}  // namespace retrace
