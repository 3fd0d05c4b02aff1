// The tree of inlined calls. A context is one function as called from one place in its parent; context zero is the
// function whose frame the code runs on. All their registers are numbered in one sequence of slots.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/archive.h"
#include "jit/link/function_facts.h"
#include "runtime/hooks.h"

namespace retrace::jit {

inline constexpr uint32_t kRootContext = 0;

struct Position {
  uint32_t context = kRootContext;
  uint32_t offset = 0;

  bool operator==(const Position&) const = default;
};

// All that an exit needs to know, and so all that is saved.
struct ContextLayout {
  CodeId id{};  // Known only once it has been saved or loaded.
  uint32_t depth = 0;
  uint32_t base = 0, end = 0;  // The slots of its registers.
  // The rest is about the caller.
  Position call{};
  uint32_t return_offset = 0;
  std::optional<Register> result{};    // None for a setter.
  std::optional<Register> instance{};  // Holds what a base constructor gives unless it returns an object.
};

struct Context : ContextLayout {
  FunctionFacts& facts() const { return FunctionFacts::of(*code); }

  Code* code = nullptr;  // Of a context that was loaded, null until the function has turned up.
  std::vector<uint32_t> children{};
  mutable std::optional<std::vector<Register>> preserved{};
};

class Contexts {
 public:
  explicit Contexts(Code& root) : contexts_{{{.end = root.body->register_count}, &root}} {}

  const Context& operator[](uint32_t index) const { return contexts_[index]; }
  size_t size() const { return contexts_.size(); }
  const bytecode::Instruction& at(Position position) const {
    return *contexts_[position.context].code->body->at(position.offset);
  }

  std::optional<uint32_t> find(Position call, const Code* callee) const;
  uint32_t find_or_add(Vm& vm, Position call, Code& callee);
  // Whether that is the context's function. If the context had none yet, it has now.
  bool claim(Vm& vm, uint32_t index, Code& code);

  // The caller's registers that are needed after the call, or after an exception from it.
  const std::vector<Register>& preserved_during(const Context& callee) const;
  // Where an exception from there is caught, unless it leaves the root frame.
  std::optional<Position> handler_for(Position position) const;
  InlinedPositions stack_at(const Context& context, uint32_t offset) const;

  bool save(CodeCache& cache, Writer& writer);  // False if some function cannot be named.
  void load(Reader& reader);
  void trace(gc::Marker& marker) const {
    for (const Context& context : contexts_) marker.mark(context.code);
  }

 private:
  uint32_t add(const ContextLayout& layout, Code* code);

  std::deque<Context> contexts_;
};

}  // namespace retrace::jit
