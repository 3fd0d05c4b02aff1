// The tree of inlined calls. A context is one function as called from one place in its parent; context zero is the
// function whose frame the code runs on. All their registers are numbered in one sequence of slots.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "jit/lowering/function_facts.h"

namespace retrace::jit {

inline constexpr uint32_t kRootContext = 0;

struct Position {
  uint32_t context = kRootContext;
  uint32_t offset = 0;

  bool operator==(const Position&) const = default;
};

struct Context {
  uint32_t end() const { return base + code->body->register_count; }

  Code* code;
  FunctionFacts* facts;
  uint32_t depth = 0;
  uint32_t base = 0;  // The slot of its first register.
  // The rest is about the caller.
  Position call{};
  uint32_t return_offset = 0;
  std::optional<Register> result{};    // None for a setter.
  std::optional<Register> instance{};  // Holds what a base constructor gives unless it returns an object.
  std::vector<Register> preserved{};   // What is needed after the call, or after an exception from it.
  std::vector<uint32_t> children{};
};

class Contexts {
 public:
  explicit Contexts(Code& root) : contexts_{{&root, &FunctionFacts::of(root)}} {}

  const Context& operator[](uint32_t index) const { return contexts_[index]; }
  size_t size() const { return contexts_.size(); }
  const bytecode::Instruction& at(Position position) const {
    return *contexts_[position.context].code->body->at(position.offset);
  }

  std::optional<uint32_t> find(Position call, const Code* callee) const;
  uint32_t find_or_add(Position call, Code& callee);
  // Where an exception from there is caught, unless it leaves the root frame.
  std::optional<Position> handler_for(Position position) const;
  InlinedPositions stack_at(Position position) const;

  void trace(gc::Marker& marker) const {
    for (const Context& context : contexts_) marker.mark(context.code);
  }

 private:
  std::deque<Context> contexts_;
};

}  // namespace retrace::jit
