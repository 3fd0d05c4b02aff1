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
      first_use_(graph.make_array<const Use*>(schedule.placements.size())) {
  uint32_t position = 0;
  for (const Block* block : graph.blocks) position += static_cast<uint32_t>(block->nodes.size());
  for (size_t index = graph.blocks.size(); index-- > 0;) scan(graph.blocks[index], position);

  // What is live at the header came from before the loop, so it is live all through it.
  for (const Block* block : graph.blocks) {
    if (!block->is_in_loop) continue;
    live_in_[block->index].insert(live_in(graph.loop_header));
    live_out_[block->index].insert(live_in(graph.loop_header));
  }
}

// Backward, from the position of the block's last node. The first node's is one.
void LiveRanges::scan(Block* block, uint32_t& position) {
  ValueSet& out = live_out_[block->index] = ValueSet(graph_, shared_count_);
  for (const Block* successor : block->successors()) {
    if (successor->index > block->index) {
      out.insert(live_in(successor));
    } else {
      loop_end_ = position;
    }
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
  if (block == graph_.loop_header) loop_start_ = position + 1;
}

void LiveRanges::add_register_use(const Node* value, uint32_t position) {
  first_use_[value->id] = graph_.make<Use>(position, first_use_[value->id]);
}

uint32_t LiveRanges::next_register_use(const Node* value, uint32_t position) const {
  bool is_in_loop = position >= loop_start_ && position <= loop_end_;
  uint32_t next_iteration = kNever;
  for (const Use* use = first_use_[value->id]; use != nullptr; use = use->next) {
    if (is_in_loop && use->position > loop_end_) break;
    if (use->position > position) return use->position;
    if (is_in_loop && !value->block->is_in_loop && use->position >= loop_start_) {
      next_iteration = std::min(next_iteration, loop_end_ + use->position - loop_start_ + 1);
    }
  }
  return next_iteration;
}

uint32_t LiveRanges::register_uses_in_loop(const Node* value, uint32_t before) const {
  uint32_t count = 0;
  for (const Use* use = first_use_[value->id]; use != nullptr && use->position < before; use = use->next) {
    count += static_cast<uint32_t>(use->position >= loop_start_);
  }
  return count;
}

}  // namespace retrace::jit::x64
