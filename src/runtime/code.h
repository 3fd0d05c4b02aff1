// A function's bytecode together with all that running it has taught: inline caches, feedback and loop counters, which
// every tier shares. All closures of one function share its Code.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "bytecode/compiler.h"
#include "runtime/function.h"
#include "runtime/property_access.h"
#include "syntax/source_location.h"

namespace retrace {

class SuspensionTable;

// One compiled source text.
struct Source : Managed {
  static constexpr int32_t kNoCacheEntry = -1;

  void trace(gc::Marker& marker) const { marker.mark(module), marker.mark(parent); }
  syntax::SourceLocation locate(uint32_t position);

  std::string name;       // A path, or something like "<eval>".
  std::string_view text;  // Followed by a NUL byte. It lies in `own_text`, or in the binary.
  std::string own_text;
  // Only for a source that was compiled when the engine was built. Its functions' ids are unique among all such.
  void (*load_built_body)(bytecode::FunctionInfo&) = nullptr;
  bytecode::CompileRequest request;     // Of that text. An eval site belongs to the parent.
  int32_t cache_entry = kNoCacheEntry;  // The code cache's to use.
  std::unique_ptr<bytecode::FunctionInfo> top_level;
  int32_t line_offset = 0, column_offset = 0;  // Of the text in its file. The second is for the first line.
  Field<Cell*> module;                         // Its module record, if it is a module.
  Field<Source*> parent;                       // For eval code, the source that called it.
  std::unique_ptr<syntax::LineTable> lines;    // Made by the first `locate`.
};

// The last thing that an instruction saw. Ops that are not property accesses keep what they like in `access.value`.
struct InlineCache {
  // In place of a shape id, for a property that was read from a primitive. No cell has an id this high.
  static constexpr uint32_t kStringId = UINT32_MAX, kNumberId = UINT32_MAX - 1;

  bool has_shape() const { return shape_id != 0 && shape_id < kNumberId; }

  uint32_t shape_id = 0;
  uint32_t miss_count = 0;
  PropertyAccess access;
};

// What the slow paths of an instruction have seen.
using Feedback = uint8_t;
inline constexpr Feedback kSawDouble = 1;    // An operand was a number but not an int32.
inline constexpr Feedback kSawOverflow = 2;  // Int32 operands gave something else: too large, a fraction or -0.
inline constexpr Feedback kDidOnce = 4;      // What an op does only the first time: see scope_watch.h.

struct LoopState {
  int32_t countdown;  // The interpreter calls the JIT whenever this has run out.
};

// What the JIT keeps about one function. It lives and dies with the Code.
class CompilerData {
 public:
  virtual ~CompilerData() = default;
  virtual void trace(gc::Marker& marker) = 0;
  virtual void sweep_old(const gc::Marker& marker) = 0;
};

class Code : public Managed {
 public:
  static Code* create(Vm& vm, Realm* realm, Source* source, bytecode::FunctionInfo* info);

  // Compiles the body if need be, and makes the tables below. Strings become atoms.
  Result<void> prepare(Vm& vm);
  bool is_prepared() const { return body != nullptr; }

  Code* inner_function(Vm& vm, uint32_t index) {
    return inner_functions_[index] != nullptr ? inner_functions_[index] : create_inner_function(vm, index);
  }
  // What a new closure starts with.
  Shape* closure_shape(Vm& vm) { return closure_shape_ != nullptr ? closure_shape_ : create_closure_shape(vm); }
  uint16_t closure_flags() const { return Object::kCallable | (info->is_constructor() ? Object::kConstructor : 0); }
  PropertyKey key(bytecode::operand::Name name) const { return PropertyKey::from_word(strings[name]); }
  Feedback& feedback_at(const void* instruction) {
    return *reinterpret_cast<Feedback*>(feedback_origin_ + reinterpret_cast<uintptr_t>(instruction) / 2);
  }

  // What a function has seen must not outlive its use just because the function does. So in a full collection property
  // caches keep nothing alive, and are emptied if they would have to.
  void trace(gc::Marker& marker);
  void sweep_old(const gc::Marker& marker);

  Entry entry = nullptr;  // For every tier. It checks the stack, and enters the function's realm.
  // The same, for compiled callers: it may rely on their registers, and need not preserve any others.
  Entry machine_entry = nullptr;
  // While this has run out, the interpreter leaves calls and resumptions to the JIT. It is set on preparing.
  int32_t call_countdown = 0;
  Realm* realm = nullptr;
  Source* source = nullptr;
  bytecode::FunctionInfo* info = nullptr;
  const bytecode::FunctionBody* body = nullptr;
  // What a call needs of the body, one load nearer. Until that is prepared, the frame fits no stack.
  const bytecode::Instruction* start = nullptr;
  uint32_t frame_size = UINT32_MAX;
  uint32_t parameter_count = 0;
  std::vector<String*> strings;
  std::vector<InlineCache> caches;
  std::vector<Feedback> feedback;
  std::vector<LoopState> loops;
  std::unique_ptr<CompilerData> compiler_data;
  std::shared_ptr<const SuspensionTable> suspensions;  // Of a coroutine, once it has run.

 private:
  Code* create_inner_function(Vm& vm, uint32_t index);
  Shape* create_closure_shape(Vm& vm);

  uintptr_t feedback_origin_ = 0;  // Where the feedback of an instruction at address zero would be.
  gc::Heap* heap_ = nullptr;       // For tracing, since caches name their shapes by id.
  Shape* closure_shape_ = nullptr;
  std::vector<Code*> inner_functions_;
};

}  // namespace retrace
