// What the runtime needs from the layers above it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/frame.h"
#include "runtime/function.h"
#include "runtime/intrinsics.h"

namespace retrace {

class GlobalObject;
struct Source;
struct Watchpoint;
namespace bytecode {
struct CompileError;
struct CompileResult;
}  // namespace bytecode
namespace regexp {
class Program;
}

struct RuntimeHooks {
  Entry interpret = nullptr;  // Every Code's first entry point.
  // Makes an intrinsic of the current realm, and registers it before it fills it, since intrinsics refer to each other.
  Object* (*create_intrinsic)(Vm&, Intrinsic) = nullptr;
  void (*define_globals)(Vm&, GlobalObject*) = nullptr;
  // Evaluates a literal. `cache` is Empty at first, and is the hook's to keep a cell in.
  Result<Value> (*create_regexp)(Vm&, String* pattern, String* flags, Value& cache) = nullptr;
  // A pattern's native code for subjects of one width, or nothing. Null without a JIT.
  std::vector<uint8_t> (*generate_regexp)(const regexp::Program&, bool is_wide) = nullptr;
};

// Names one function's bytecode in every run. Equal ids mean equal bytecode: that does not rest on a hash.
struct CodeId {
  bool operator==(const CodeId&) const = default;

  std::array<uint64_t, 2> source{};
  uint64_t function = 0;
};

// How the engine reaches what earlier runs have left. Nothing here allocates in the heap.
class CodeCache {
 public:
  virtual ~CodeCache() = default;

  // Empty if there is no such name. Asking makes the source worth keeping, however small it is.
  virtual std::optional<CodeId> identify(Code& code) = 0;
  // What Compiler::save last gave for this function, intact, or else nothing. It lasts as long as the Code. If there is
  // any when a function is prepared, its countdowns start at zero.
  virtual std::span<const uint8_t> compiler_data(Code& code) = 0;

  // What compiling a new source would give. If there is nothing, the caller compiles it and reports a success.
  virtual std::optional<bytecode::CompileResult> load(Source& source) = 0;
  virtual void on_parsed(Source& source, const bytecode::CompileResult& result) = 0;
  // Comes before a function is prepared. Unless it fails, the function has a body or can be compiled.
  virtual std::optional<bytecode::CompileError> load_body(Code& code) = 0;
  // Gives whether there is compiler data.
  virtual bool on_prepared(Code& code) = 0;

  // `pattern` is any bytes that determine the code.
  virtual std::span<const uint8_t> regexp_code(std::string_view pattern) = 0;
  virtual void on_regexp_compiled(std::string_view pattern, std::span<const uint8_t> code) = 0;

  virtual void mark_roots(gc::Marker& marker) = 0;
};

// How the interpreter reaches the JIT.
class Compiler {
 public:
  virtual ~Compiler() = default;

  // The countdown of the loop whose header is at frame.pc has run out. May run any amount of the function. The
  // interpreter goes on at frame.pc, which has moved at least past the header; if this threw, it unwinds from there.
  virtual Result<void> on_hot_loop(Frame& frame, uint32_t loop) = 0;

  // The callee, which is prepared, has run out its countdown. Makes the call.
  virtual Result<Value> on_hot_call(const Call& call) = 0;
  // Like on_hot_loop, for a frame that is run with Resume::ThroughCompiler. Its pc need not move.
  virtual Result<void> on_hot_frame(Frame& frame) = 0;

  // A frame is watched if Vm::is_recording is set when it starts or resumes, or when the compiler returns to it. It
  // then reports each instruction here before running it, with frame.pc set, until this gives false.
  virtual bool on_instruction(Frame& frame) = 0;
  // An exception is leaving a watched frame.
  virtual void on_unwind(Frame& frame) = 0;

  // For a prepared function, once the program has ended: all that a later run should start from. Empty if that is no
  // different from what this run started from. May allocate.
  virtual std::optional<std::vector<uint8_t>> save(Code& code) = 0;

  virtual void on_fired(Watchpoint& watchpoint) = 0;
  virtual void mark_roots(gc::Marker& marker) = 0;
};

}  // namespace retrace
