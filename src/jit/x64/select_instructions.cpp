//   v1 = CompareInt32 i, n
//   v2 = Guard v1, i           =>    Guard i, n   (its test is v1)
//   v3 = LoadElement p, v2           v3 = LoadElement p, i
#include "jit/x64/schedule.h"

namespace retrace::jit::x64 {

void select_instructions(Graph& graph, Placements placements) {
  auto is_only_a_name = [](const Node* node) { return node->op == Op::Pin || node->op == Op::Alias; };
  auto strip = [](Node*& use) { use = use->origin(); };
  for (Block* block : graph.blocks) {
    for (Node* phi : block->phis) for_each_use(phi, strip);
    for (Node* node : block->nodes) for_each_use(node, strip);
  }

  std::span<bool> is_used = graph.make_array<bool>(graph.node_count());
  auto note_use = [&](const Node* use) { is_used[use->id] = true; };
  for (Block* block : graph.blocks) {
    for (Node* phi : block->phis) for_each_use(phi, note_use);
    for (Node* node : block->nodes) {
      if (node->op == Op::Guard || node->op == Op::Branch) {
        placements[node->id].test = node->inputs[0];
        node->inputs = node->inputs[0]->inputs;
      }
      if (node->has(kAlias)) node->rep = Rep::None;
      if (!is_only_a_name(node)) for_each_use(node, note_use);
    }
  }
  for (Block* block : graph.blocks) {
    std::erase_if(block->nodes,
                  [&](const Node* node) { return is_only_a_name(node) || (node->has(kTest) && !is_used[node->id]); });
  }
}

}  // namespace retrace::jit::x64
