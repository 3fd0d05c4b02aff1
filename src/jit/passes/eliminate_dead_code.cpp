// Removes what no effect, guard or snapshot needs. An overflow check goes with its unused result.
//
//   v1 = AddInt32 a, b
//   v2 = AddWrapping a, b    =>    v2 = AddWrapping a, b
//   StoreTyped p, i, v2            StoreTyped p, i, v2
#include "jit/passes/passes.h"

namespace retrace::jit {

void eliminate_dead_code(Graph& graph) {
  std::span<bool> is_live = graph.make_array<bool>(graph.node_count());
  std::pmr::vector<Node*> unvisited(graph.memory());
  auto keep = [&](Node* node) {
    if (!std::exchange(is_live[node->id], true)) unvisited.push_back(node);
  };
  for (Block* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (node->has(kKeep)) keep(node);
    }
  }
  const Snapshot* seen = nullptr;
  while (!unvisited.empty()) {
    Node* node = unvisited.back();
    unvisited.pop_back();
    for (Node* input : node->inputs) keep(input);
    if (node->snapshot == nullptr || std::exchange(seen, node->snapshot) == node->snapshot) continue;
    for (const Snapshot::Entry& entry : node->snapshot->entries) keep(entry.value);
  }
  auto is_dead = [&](const Node* node) { return !is_live[node->id]; };
  for (Block* block : graph.blocks) {
    std::erase_if(block->phis, is_dead);
    std::erase_if(block->nodes, is_dead);
  }
}

}  // namespace retrace::jit
