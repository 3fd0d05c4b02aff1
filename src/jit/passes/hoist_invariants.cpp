// Moves what every iteration would compute alike to before the loop.
//
//   b1: loop                               v1 = Guard (HasType a, object)
//     v1 = Guard (HasType a, object)       v2 = LoadElements v1
//     v2 = LoadElements v1          =>   b1: loop
//     v3 = LoadElement v2, i               v3 = LoadElement v2, i
//
// A guard that has moved exits to the start of the loop. That is always right, but if some iterations skip the guard,
// it may fail where the loop would not have; so there it is a bet, which is off once it has been lost. Anything else is
// safe wherever its inputs are, because it takes them from the guards it relies on.
#include <ranges>

#include "jit/ir/value_table.h"
#include "jit/passes/passes.h"

namespace retrace::jit {

namespace {

uint64_t memory_written_by(std::span<Block*> blocks) {
  uint64_t written = 0;
  for (const Block* block : blocks) {
    for (const Node* node : block->nodes) written |= node->writes();
  }
  return written;
}

bool is_invariant(const Node* node, const NaturalLoop& loop, uint64_t written) {
  // Flattening a rope is no small thing to do for a loop that may not run at all.
  if (node->has(kPinned) || node->has(kMayCollect) || (node->reads() & written) != 0) return false;
  return std::ranges::none_of(node->inputs, [&](const Node* input) { return loop.contains(input->block); });
}

// Such as the body of `if (options)`, which some runs of the loop never enter.
bool is_invariant_arm(const Block* block, const NaturalLoop& loop) {
  const Node* branch = block->dominator->terminator();
  return block->predecessors.size() == 1 && branch->op == Op::Branch && !loop.contains(branch->inputs[0]->block);
}

void hoist_from(Graph& graph, const NaturalLoop& loop, std::span<bool> is_good_bet) {
  uint64_t written = memory_written_by(graph.blocks_of(loop));
  Block* preheader = loop.preheader();
  Node* jump = preheader->terminator();
  preheader->nodes.pop_back();

  graph.set_cursor(loop.latch());

  // Two arms of a branch may each hoist the same thing. The second becomes an alias of the first.
  ValueTable hoisted(graph);
  for (Block* block : graph.blocks_of(loop)) {
    bool always_runs = block->dominates_cursor;
    is_good_bet[block->index] =
        graph.hoisting == Hoisting::FromBranchesToo &&
        (always_runs || (is_good_bet[block->dominator->index] && !block->is_cold && !is_invariant_arm(block, loop)));
    if (block->loop != &loop) continue;
    std::erase_if(block->nodes, [&](Node* node) {
      if (!is_invariant(node, loop, written)) return false;
      if (node->has(kMayExit) && graph.hoisting == Hoisting::None) return false;
      if (node->has(kMayExit) && !always_runs && (!is_good_bet[block->index] || node->is_often_premature)) return false;
      if (node->has(kMayExit)) node->snapshot = loop.snapshot;
      node->block = preheader;
      preheader->nodes.push_back(node);
      if (node->has(kAlias) || node->has(kTest) || node->inputs.size() > 3) return true;
      Expression expression(node->op, node->rep, node->inputs, node->immediate, 0);
      if (Node* twin = hoisted.find(expression)) {
        node->become_alias(twin);
      } else {
        hoisted.insert(expression, node, nullptr);
      }
      return true;
    });
  }
  preheader->nodes.push_back(jump);
}

}  // namespace

void hoist_invariants(Graph& graph) {
  std::span<bool> is_good_bet = graph.make_array<bool>(graph.blocks.size());
  for (const NaturalLoop* loop : graph.loops | std::views::reverse) hoist_from(graph, *loop, is_good_bet);
}

}  // namespace retrace::jit
