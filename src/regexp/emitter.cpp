// Turns a tree into instructions.
//
//   a(b|cd)*       0 Unit a            4 Fork 7      8 Unit d
//                  1 Fork 11           5 Unit b      9 Save 3
//                  2 ClearGroup 1      6 Jump 9     10 Loop 1
//                  3 Save 2            7 Unit c     11 Match
//
// Captures are mostly written without an undo entry. A group is unset whenever matching reaches it, because loops clear
// their groups; and a stale value is harmless if every way forward overwrites it. So only a group that can be bypassed,
// or that a backreference might see, needs UnsetOnFailure.
#include <utility>

#include "regexp/analysis.h"
#include "regexp/parser.h"
#include "regexp/program.h"

namespace retrace::regexp {

namespace {

constexpr size_t kMaxInstructions = size_t{1} << 21;
constexpr int32_t kMaxUnrolled = 8;

class Emitter {
 public:
  Emitter(Tree& tree, Program& program, StackLimit limit) : tree_(tree), program_(program), limit_(limit) {}

  std::optional<std::string_view> emit_pattern() {
    program_.register_count = 2 * tree_.group_count;
    program_.code.reserve(tree_.nodes.size() + tree_.nodes.size() / 2 + 2);
    if (tree_.has_backreferences) is_open_.resize(tree_.group_count);
    emit(tree_.root, {});
    add({.op = Op::Match});
    return error_;
  }

 private:
  struct Context {
    bool backward = false;
    bool optional = false;  // A match can bypass this node within the innermost loop's iteration.

    Context as_optional() const { return {backward, true}; }
  };

  int32_t here() const { return static_cast<int32_t>(program_.code.size()); }
  int32_t add(const Instruction& instruction) {
    program_.code.push_back(instruction);
    return here() - 1;
  }
  void land(int32_t jump) { program_.code[jump].target = here(); }
  int32_t add_registers(int32_t count) { return (program_.register_count += count) - count; }
  bool unicode() const { return program_.flags.reads_code_points(); }

  int32_t set_of(const Node& node) {
    return node.kind == NodeKind::Set ? node.value : tree_.add_set(tree_.characters_of(node));
  }

  uint8_t modes_of(int32_t index) const {
    const CharSet& set = tree_.sets[index];
    return unicode() && (set.overlaps_wide(0xD800, 0xDFFF) || set.overlaps_wide(kMaxUnit + 1, kMaxCodePoint))
               ? kCodePoints
               : 0;
  }

  void emit(NodeId id, Context context) {
    if (limit_.exceeded()) error_ = kTooDeep;
    if (program_.code.size() > kMaxInstructions) error_ = "Regular expression too large";
    if (error_) return;
    const Node& node = tree_.nodes[id];
    switch (node.kind) {
      case NodeKind::Char:
      case NodeKind::Set:
        return emit_character(node, context);
      case NodeKind::Sequence:
        return emit_sequence(node, context);
      case NodeKind::Alternation:
        return emit_alternation(node, context);
      case NodeKind::Group:
        return emit_group(node, context);
      case NodeKind::Quantifier:
        return emit_quantifier(node, context);
      case NodeKind::Look:
        return emit_look(node);
      case NodeKind::Backreference:
        return emit_backreference(node, context);
      case NodeKind::InputStart:
        return emit_assertion(Op::InputStart, node);
      case NodeKind::InputEnd:
        return emit_assertion(Op::InputEnd, node);
      case NodeKind::LineStart:
        return emit_assertion(Op::LineStart, node);
      case NodeKind::LineEnd:
        return emit_assertion(Op::LineEnd, node);
      case NodeKind::WordBoundary:
        return emit_assertion(Op::WordBoundary, node);
    }
  }

  void emit_assertion(Op op, const Node& node) {
    add({.op = op, .modes = static_cast<uint8_t>(node.negated ? kNegated : 0), .a = node.value});
  }

  void emit_character(const Node& node, Context context) {
    if (context.backward || node.kind == NodeKind::Set) {
      int32_t set = set_of(node);
      add({.op = context.backward ? Op::SetBackward : Op::Set, .modes = modes_of(set), .a = set});
    } else if (node.min_length == 2) {
      add({.op = Op::Unit, .a = lead_surrogate_of(node.value)});
      add({.op = Op::Unit, .a = trail_surrogate_of(node.value)});
    } else {
      add({.op = Op::Unit, .a = node.value, .b = node.ignored_bits});
    }
  }

  void emit_sequence(const Node& node, Context context) {
    std::vector<NodeId> deferred;
    for (NodeId id = node.child; id != kNoNode; id = tree_.nodes[id].next) {
      context.backward ? deferred.push_back(id) : emit(id, context);
    }
    for (; !deferred.empty(); deferred.pop_back()) emit(deferred.back(), context);
  }

  void emit_alternation(const Node& node, Context context) {
    int32_t last_exit = 0;  // The jumps to the end are chained through their targets.
    NodeId id = node.child;
    for (; tree_.nodes[id].next != kNoNode; id = tree_.nodes[id].next) {
      int32_t fork = add({.op = Op::Fork});
      emit(id, context.as_optional());
      last_exit = add({.op = Op::Jump, .target = last_exit});
      land(fork);
    }
    emit(id, context.as_optional());
    while (last_exit != 0) last_exit = std::exchange(program_.code[last_exit].target, here());
  }

  void emit_group(const Node& node, Context context) {
    int32_t group = node.first_group;
    auto save_start = [&] { add({.op = Op::Save, .a = 2 * group}); };
    auto save_end = [&] {
      add({.op = Op::Save, .a = 2 * group + 1});
      if (context.optional || tree_.has_backreferences) add({.op = Op::UnsetOnFailure, .a = group});
    };
    context.backward ? save_end() : save_start();
    if (tree_.has_backreferences) is_open_[group] = true;
    emit(node.child, context);
    if (tree_.has_backreferences) is_open_[group] = false;
    context.backward ? save_start() : save_end();
  }

  // Of the groups that share a name at most one is set, and a reference to the others matches nothing.
  void emit_backreference(const Node& node, Context context) {
    uint8_t modes =
        (unicode() ? kCodePoints : 0) | (context.backward ? kBackward : 0) | (node.ignore_case ? kFoldsCase : 0);
    std::span<const int32_t> groups(&node.value, 1);
    if (node.named) groups = tree_.names[node.value].groups;
    for (int32_t group : groups) {
      if (!is_open_[group]) add({.op = Op::Backreference, .modes = modes, .a = group});
    }
  }

  void emit_look(const Node& node) {
    // LookEnd drops the body's undo entries along with its choice points.
    for (int32_t group = node.first_group; group < node.end_group; ++group) add({.op = Op::UnsetOnFailure, .a = group});
    int32_t saved = add_registers(2);
    int32_t begin = add({.op = Op::LookBegin, .modes = static_cast<uint8_t>(node.negated ? kNegated : 0), .a = saved});
    if (node.negated) add({.op = Op::Fork});
    emit(node.child, {.backward = node.behind, .optional = node.negated});
    add({.op = Op::LookEnd, .a = saved});
    if (node.negated) {
      add({.op = Op::Fail});
      land(begin + 1);
    }
    land(begin);
  }

  void emit_quantifier(const Node& node, Context context) {
    const Node& body = tree_.nodes[node.child];
    // An optional iteration may not be empty, and repeating a mandatory empty one changes nothing.
    if (node.max == 0 || (body.max_length == 0 && node.min == 0)) return;
    if (body.max_length == 0 || (node.min == 1 && node.max == 1)) return emit(node.child, context);
    if (!context.backward && (body.kind == NodeKind::Char || body.kind == NodeKind::Set) && emit_run(node, body))
      return;
    emit_loop(node, context);
  }

  // A repeated character needs no counter and at most one stack entry. False if this is not such a case after all.
  bool emit_run(const Node& node, const Node& body) {
    int32_t set = set_of(body);
    uint8_t modes = modes_of(set);
    int32_t spare = node.max == kUnbounded ? kUnbounded : node.max - node.min;
    if (node.lazy && spare != 0) return false;
    if (modes == kCodePoints && (node.min > kMaxUnrolled || (spare != 0 && spare != kUnbounded))) return false;
    if (node.min > kMaxUnrolled) {
      add({.op = Op::Run, .a = set, .b = node.min});
    } else {
      for (int32_t i = 0; i < node.min; ++i) add({.op = Op::Set, .modes = modes, .a = set});
    }
    if (spare != 0) add({.op = Op::Greedy, .modes = modes, .a = set, .b = spare});
    return true;
  }

  // https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation
  void emit_loop(const Node& node, Context context) {
    bool may_be_empty = tree_.nodes[node.child].min_length == 0;
    bool repeats = node.max > 1;
    bool counts_max = repeats && node.max != kUnbounded;
    bool counts_min = node.min > 1 || (node.min == 1 && may_be_empty);
    int32_t counter = counts_min || counts_max ? add_registers(1) : -1;
    int32_t mark = may_be_empty ? add_registers(1) : -1;

    if (counter >= 0) add({.op = Op::ResetCounter, .a = counter});
    int32_t enter = node.min == 1 && !counts_min ? add({.op = Op::Jump}) : -1;
    int32_t head = here();
    if (counts_min) enter = add({.op = Op::JumpIfBelow, .a = counter, .b = node.min});
    int32_t exhausted = counts_max ? add({.op = Op::JumpIfReached, .a = counter, .b = node.max}) : -1;
    int32_t leave = add({.op = Op::Fork});
    if (node.lazy) land(std::exchange(leave, add({.op = Op::Jump})));
    if (enter >= 0) land(enter);

    if (may_be_empty) add({.op = Op::Mark, .a = mark});
    if (repeats) {
      for (int32_t group = node.first_group; group < node.end_group; ++group) add({.op = Op::ClearGroup, .a = group});
    }
    emit(node.child, {.backward = context.backward, .optional = !repeats});
    if (may_be_empty) {
      if (counts_min) add({.op = Op::JumpIfBelow, .a = counter, .b = node.min, .target = here() + 2});
      add({.op = Op::RequireProgress, .a = mark});
    }
    if (counter >= 0) add({.op = Op::Increment, .a = counter});
    if (repeats) add({.op = Op::Loop, .target = head});
    land(leave);
    if (exhausted >= 0) land(exhausted);
  }

  Tree& tree_;
  Program& program_;
  StackLimit limit_;
  std::vector<bool> is_open_;  // By group. A reference from inside its own group is always empty.
  std::optional<std::string_view> error_;
};

}  // namespace

std::optional<std::string_view> compile(std::u16string_view source, Flags flags, StackLimit limit, Program& program) {
  Parser parser(source, flags, limit);
  if (std::optional<std::string_view> error = parser.parse()) return error;
  Tree& tree = parser.tree();
  program.flags = flags;
  program.group_count = tree.group_count;
  if (std::optional<std::string_view> error = Emitter(tree, program, limit).emit_pattern()) return error;
  program.sets = std::move(tree.sets);
  program.names = std::move(tree.names);
  program.min_length = tree.nodes[tree.root].min_length;
  program.max_length = tree.nodes[tree.root].max_length;
  program.has_backreferences = tree.has_backreferences;
  assume_nothing(program);
  return std::nullopt;
}

}  // namespace retrace::regexp
