//   v1 = CompareInt32 i, n
//   v2 = Guard v1, i           =>    Guard i, n   (its test is v1)
//   v3 = LoadElement p, v2           v3 = LoadElement p, i
#include "jit/x64/schedule.h"

namespace retrace::jit::x64 {

namespace {

enum class Use : uint8_t { None, InOwnBlock, AcrossBlocks };

bool is_only_a_name(const Node* node) { return node->op == Op::Pin || node->op == Op::Alias || node->op == Op::Bound; }
bool evaluates_test(const Node* node) { return node->op == Op::Guard || node->op == Op::Branch; }

// Also makes each use name the value itself.
std::span<Use> find_uses(Graph& graph) {
  std::span<Use> uses = graph.make_array<Use>(graph.node_count());
  const Block* user = nullptr;
  auto note = [&](Node*& value) {
    value = value->origin();
    uses[value->id] = std::max(uses[value->id], value->block == user ? Use::InOwnBlock : Use::AcrossBlocks);
  };
  for (Block* block : graph.blocks) {
    user = nullptr;
    for (Node* phi : block->phis) for_each_use(phi, note);
    user = block;
    const Snapshot* seen = nullptr;
    for (Node* node : block->nodes) {
      if (is_only_a_name(node)) continue;
      for (Node*& input : (evaluates_test(node) ? node->inputs[0] : node)->inputs) note(input);
      if (node->snapshot == nullptr || std::exchange(seen, node->snapshot) == node->snapshot) continue;
      for (Snapshot::Entry& entry : node->snapshot->entries) note(entry.value);
    }
  }
  return uses;
}

}  // namespace

Schedule select_instructions(Graph& graph) {
  std::span<Use> uses = find_uses(graph);
  uint32_t count = 1, shared_count = 1;
  for (Block* block : graph.blocks) {
    std::erase_if(block->nodes, [&](const Node* node) {
      return is_only_a_name(node) || (node->has(kTest) && uses[node->id] == Use::None);
    });
    for (const auto* nodes : {&block->phis, &block->nodes}) {
      count += static_cast<uint32_t>(nodes->size());
      for (const Node* node : *nodes) shared_count += uses[node->id] == Use::AcrossBlocks ? 1 : 0;
    }
  }

  Schedule schedule{graph.make_array<Placement>(count), shared_count};
  uint32_t next_shared = 1, next_local = shared_count;
  for (Node* node : graph.floating) node->id = 0;
  for (Block* block : graph.blocks) {
    for (const auto* nodes : {&block->phis, &block->nodes}) {
      for (Node* node : *nodes) {
        node->id = uses[node->id] == Use::AcrossBlocks ? next_shared++ : next_local++;
        if (evaluates_test(node)) {
          schedule.placements[node->id].test = node->inputs[0];
          node->inputs = node->inputs[0]->inputs;
        }
        if (node->has(kAlias)) node->rep = Rep::None;
      }
    }
  }
  return schedule;
}

}  // namespace retrace::jit::x64
