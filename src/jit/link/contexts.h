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
  // Its slots: its registers, and from `kept` on what it needs of its call's slots. That is the receiver of a base
  // constructor, or all of them if it reads its actual arguments.
  uint32_t base = 0, kept = 0, end = 0;
  uint32_t first_site = 0;  // Sites are numbered in one sequence too, by offset.
  // The rest is about the caller.
  Position call{};
  uint32_t return_offset = 0;
  std::optional<Register> result{};  // None for a setter.
  bool constructs = false;
  bool gives_receiver = false;  // Unless it returns an object.
};

struct Context : ContextLayout {
  FunctionFacts& facts() const { return FunctionFacts::of(*code); }

  Code* code = nullptr;  // Of a context that was loaded, null until the function has turned up.
  std::vector<uint32_t> children{};
  mutable std::optional<std::vector<Register>> preserved{};
};

class Contexts final : public CompiledSites {
 public:
  explicit Contexts(Code& root)
      : contexts_{{{.kept = root.body->register_count, .end = root.body->register_count}, &root}},
        site_count_(static_cast<uint32_t>(root.body->code.size())) {}

  const Context& operator[](uint32_t index) const { return contexts_[index]; }
  size_t size() const { return contexts_.size(); }
  const bytecode::Instruction& at(Position position) const {
    return *contexts_[position.context].code->body->at(position.offset);
  }

  std::optional<uint32_t> find(Position call, const Code* callee) const;
  uint32_t find_or_add(Vm& vm, Position call, Code& callee, uint32_t argument_count);
  // One that is never entered, and only names a function.
  uint32_t name(Vm& vm, Code& code) { return find_or_add(vm, {kRootContext, kNowhere}, code, 0); }
  // Whether that is the context's function. If the context had none yet, it has now.
  bool claim(Vm& vm, uint32_t index, Code& code);

  // The caller's registers that are needed after the call, or after an exception from it.
  const std::vector<Register>& preserved_during(const Context& callee) const;
  // Where an exception from there is caught, unless it leaves the root frame.
  std::optional<Position> handler_for(Position position) const;
  uint32_t site_of(Position position) const { return contexts_[position.context].first_site + position.offset; }
  void append_positions(uint32_t site, std::vector<CodePosition>& positions) const override;

  bool save(CodeCache& cache, Writer& writer);  // False if some function cannot be named.
  void load(Reader& reader);
  void trace(gc::Marker& marker) const {
    for (const Context& context : contexts_) marker.mark(context.code);
  }

 private:
  static constexpr uint32_t kNowhere = UINT32_MAX;

  uint32_t add(const ContextLayout& layout, Code* code);

  std::deque<Context> contexts_;
  uint32_t site_count_;
};

}  // namespace retrace::jit
