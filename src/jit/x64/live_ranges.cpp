#include "jit/x64/live_ranges.h"

#include <algorithm>

namespace retrace::jit::x64 {

size_t predecessor_index(const Block* from, const Block* to) {
  return static_cast<size_t>(std::ranges::find(to->predecessors, from) - to->predecessors.begin());
}

LiveRanges::LiveRanges(Graph& graph, const Schedule& schedule)
    : graph_(graph),
      shared_count_(schedule.shared_count),
      live_in_(graph.make_array<ValueSet>(graph.blocks.size())),
      live_out_(graph.make_array<ValueSet>(graph.blocks.size())),
      first_use_(graph.make_array<const Use*>(schedule.placements.size())),
      starts_(graph.make_array<uint32_t>(graph.blocks.size() + 1)) {
  uint32_t position = 0;
  for (const Block* block : graph.blocks) position += static_cast<uint32_t>(block->nodes.size());
  starts_.back() = position + 1;
  for (size_t index = graph.blocks.size(); index-- > 0;) scan(graph.blocks[index], position);

  // What is live at a header came from before the loop, so it is live all through it.
  for (const NaturalLoop* loop : graph.loops) {
    for (const Block* block : graph.blocks_of(*loop)) {
      live_in_[block->index].insert(live_in(loop->header));
      live_out_[block->index].insert(live_in(loop->header));
    }
  }
}

// Backward, from the position of the block's last node. The first node's is one.
void LiveRanges::scan(Block* block, uint32_t& position) {
  ValueSet& out = live_out_[block->index] = ValueSet(graph_, shared_count_);
  for (const Block* successor : block->successors) {
    if (successor->index > block->index) out.insert(live_in(successor));
    for (const Node* phi : successor->phis) {
      const Node* input = phi->inputs[predecessor_index(block, successor)];
      out.insert(input);
      add_register_use(input, position);
    }
  }

  ValueSet& live = live_in_[block->index] = ValueSet(graph_, shared_count_);
  live.insert(out);
  for (size_t index = block->nodes.size(); index-- > 0; --position) {
    Node* node = block->nodes[index];
    live.erase(node);
    for_each_use(node, [&](const Node* value) { live.insert(value); });
    for (size_t input = 0; input < node->inputs.size(); ++input) {
      if (needs_register(node, input)) add_register_use(node->inputs[input], position);
    }
  }
  for (const Node* phi : block->phis) live.erase(phi);
  starts_[block->index] = position + 1;
}

void LiveRanges::add_register_use(const Node* value, uint32_t position) {
  first_use_[value->id] = graph_.make<Use>(position, first_use_[value->id]);
}

uint32_t LiveRanges::next_register_use(const Node* value, uint32_t position, const NaturalLoop* loop) const {
  uint32_t start = loop != nullptr ? starts_[loop->header->index] : 0;
  uint32_t end = loop != nullptr ? end_of(loop->latch()) : kNever;
  bool is_invariant = loop != nullptr && !loop->contains(value->block);
  uint32_t next_iteration = kNever;
  for (const Use* use = first_use_[value->id]; use != nullptr && use->position < end; use = use->next) {
    if (use->position > position) return use->position;
    if (is_invariant && use->position >= start) next_iteration = std::min(next_iteration, end + use->position - start);
  }
  return next_iteration;
}

uint32_t LiveRanges::register_uses(const Node* value, uint32_t from, uint32_t before) const {
  uint32_t count = 0;
  for (const Use* use = first_use_[value->id]; use != nullptr && use->position < before; use = use->next) {
    count += static_cast<uint32_t>(use->position >= from);
  }
  return count;
}

}  // namespace retrace::jit::x64
