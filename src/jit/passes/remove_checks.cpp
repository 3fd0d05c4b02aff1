// Works out the range of each int32, and removes the overflow checks and the guards that can never fail.
//
//   v1 = Phi 0, v4                     v1 = Phi 0, v4
//   Guard (v1 < length)                Guard (v1 < length)
//   v2 = Guard (v1 <u length)    =>    v3 = LoadElement p, v1
//   v3 = LoadElement p, v2             v4 = AddWrapping v1, 1
//   v4 = AddInt32 v1, 1
//
// A range comes from the op that made the value, and from the comparisons that dominate its use. What this leaves
// unguarded must not move again, so it runs after hoisting.
#include <algorithm>

#include "jit/passes/passes.h"

namespace retrace::jit {

namespace {

struct Range {
  bool fits() const { return low >= INT32_MIN && high <= INT32_MAX; }

  int64_t low = INT32_MIN, high = INT32_MAX;
};

// One value is at most another, less `gap`.
struct Bound {
  Node* lesser;
  Node* greater;
  int gap;
  bool is_unsigned;
};

Bound bound_from(const Node* test, bool outcome) {
  using enum Condition;
  auto condition = static_cast<Condition>(test->immediate);
  bool is_reversed = (condition == Greater || condition == GreaterEqual) == outcome;
  bool is_strict = (condition == Less || condition == Greater || condition == Below) == outcome;
  return {test->inputs[is_reversed ? 1 : 0]->origin(), test->inputs[is_reversed ? 0 : 1]->origin(), is_strict ? 1 : 0,
          condition >= Below};
}

bool is_ordering(const Node* test) {
  return test->op == Op::CompareInt32 && static_cast<Condition>(test->immediate) != Condition::Equal;
}

class CheckRemover {
 public:
  explicit CheckRemover(Graph& graph)
      : graph_(graph),
        ranges_(graph.make_array<Range>(graph.node_count())),
        facts_(graph.make_array<const Fact*>(graph.node_count())) {}

  void run() {
    for (Block* block : graph_.blocks) {
      graph_.set_cursor(block);
      if (block->predecessors.size() == 1) {
        const Node* branch = block->dominator->terminator();
        if (branch->op == Op::Branch && is_ordering(branch->inputs[0]))
          learn(bound_from(branch->inputs[0], block->dominator->successors[0] == block), block);
      }
      for (Node* phi : block->phis) {
        if (phi->rep == Rep::Int32) ranges_[phi->id] = range_of_phi(phi);
      }
      for (Node* node : block->nodes) {
        if (node->op == Op::Guard && is_ordering(node->inputs[0])) visit_guard(node);
        if (node->rep == Rep::Int32 && !node->has(kAlias)) visit_value(node);
      }
    }
  }

 private:
  static constexpr int kMaxFactsRead = 16;

  struct Fact {
    Bound bound;
    const Block* block;
    const Fact* next;
  };

  Range everywhere(const Node* value) const {
    return value->is_constant() ? Range{value->int32(), value->int32()} : ranges_[value->id];
  }

  void for_each_bound(const Node* value, auto visit) const {
    const Fact* fact = facts_[value->id];
    for (int count = 0; fact != nullptr && count < kMaxFactsRead; fact = fact->next, ++count) {
      if (fact->block->dominates_cursor) visit(fact->bound);
    }
  }

  Range here(Node* value) const {
    value = value->origin();
    Range range = everywhere(value);
    for_each_bound(value, [&](const Bound& bound) {
      if (bound.greater == value) range.low = std::max(range.low, everywhere(bound.lesser).low + bound.gap);
      if (bound.lesser != value) return;
      range.high = std::min(range.high, everywhere(bound.greater).high - bound.gap);
      if (bound.is_unsigned) range.low = std::max<int64_t>(range.low, 0);
    });
    return range.low <= range.high ? range : Range{};
  }

  void learn(const Bound& bound, const Block* block) {
    if (bound.is_unsigned && here(bound.greater).low < 0) return;
    for (const Node* value : {bound.lesser, bound.greater}) {
      if (!value->is_constant()) facts_[value->id] = graph_.make<Fact>(bound, block, facts_[value->id]);
    }
  }

  bool holds(const Bound& wanted) const {
    Range lesser = here(wanted.lesser);
    if (wanted.is_unsigned && lesser.low < 0) return false;
    bool is_known = lesser.high + wanted.gap <= here(wanted.greater).low;
    for_each_bound(wanted.lesser, [&](const Bound& bound) {
      is_known |= bound.lesser == wanted.lesser && bound.greater == wanted.greater && bound.gap >= wanted.gap;
    });
    return is_known;
  }

  void visit_guard(Node* guard) {
    Bound bound = bound_from(guard->inputs[0], guard->immediate != 0);
    if (!holds(bound)) return learn(bound, guard->block);
    guard->become_alias(guard->inputs[1]);
  }

  // A counter that is checked as it steps one way never passes its first value the other way.
  Range range_of_phi(Node* phi) const {
    Range range = here(phi->inputs[0]);
    if (!phi->block->is_loop_header()) {
      for (Node* input : phi->inputs) {
        Range other = here(input);
        range = {std::min(range.low, other.low), std::max(range.high, other.high)};
      }
      return range;
    }
    Node* step = phi->inputs[1]->origin();
    bool is_counter = (step->op == Op::AddInt32 || step->op == Op::SubInt32) && step->inputs[0]->origin() == phi &&
                      step->inputs[1]->is_constant();
    if (!is_counter) return {};
    bool rises = (step->inputs[1]->int32() > 0) == (step->op == Op::AddInt32);
    return rises ? Range{.low = range.low} : Range{.high = range.high};
  }

  void visit_value(Node* node) {
    Range range = exact_range(node);
    bool is_sum = node->op == Op::AddInt32 || node->op == Op::SubInt32;
    if (range.fits() && (is_sum || (node->op == Op::MulInt32 && range.low >= 0))) {
      node->become(!is_sum ? Op::MulWrapping : node->op == Op::AddInt32 ? Op::AddWrapping : Op::SubWrapping);
      node->snapshot = nullptr;
    }
    if (range.fits()) {
      ranges_[node->id] = range;
    } else if (node->has(kMayExit)) {
      ranges_[node->id] = {std::clamp<int64_t>(range.low, INT32_MIN, INT32_MAX),
                           std::clamp<int64_t>(range.high, INT32_MIN, INT32_MAX)};
    }
  }

  // As if nothing wrapped.
  Range exact_range(const Node* node) const {
    using enum Op;
    auto operand = [&](size_t index) { return here(node->inputs[index]); };
    switch (node->op) {
      case AddInt32:
      case AddWrapping:
        return {operand(0).low + operand(1).low, operand(0).high + operand(1).high};
      case SubInt32:
      case SubWrapping:
        return {operand(0).low - operand(1).high, operand(0).high - operand(1).low};
      case MulInt32:
      case MulWrapping:
        if (operand(0).low < 0 || operand(1).low < 0) return {INT64_MIN, INT64_MAX};
        return {operand(0).low * operand(1).low, operand(0).high * operand(1).high};
      case And: {
        auto mask = [&](size_t index) { return operand(index).low >= 0 ? operand(index).high : INT64_MAX; };
        return std::min(mask(0), mask(1)) <= INT32_MAX ? Range{0, std::min(mask(0), mask(1))} : Range{};
      }
      case ShiftRight:
      case ShiftLogical: {
        if (!node->inputs[1]->is_constant()) return {};
        Range value = node->op == ShiftLogical && operand(0).low < 0 ? Range{0, UINT32_MAX} : operand(0);
        return {value.low >> (node->inputs[1]->int32() & 31), value.high >> (node->inputs[1]->int32() & 31)};
      }
      case MinInt32:
        return {std::min(operand(0).low, operand(1).low), std::min(operand(0).high, operand(1).high)};
      case MaxInt32:
        return {std::max(operand(0).low, operand(1).low), std::max(operand(0).high, operand(1).high)};
      case ModInt32:
        return operand(0).low >= 0 ? Range{0, operand(0).high} : Range{};
      case BoolToInt32:
        return {0, 1};
      case LoadCodeUnit:
        return {0, UINT16_MAX};
      case AbsInt32:
      case LoadLength:
      case LoadTypedLength:
        return {.low = 0};
      default:
        return {};
    }
  }

  Graph& graph_;
  std::span<Range> ranges_;
  std::span<const Fact*> facts_;  // By value, the latest first.
};

}  // namespace

void remove_checks(Graph& graph) { CheckRemover(graph).run(); }

}  // namespace retrace::jit
