#include "jit/ir/validator.h"

#include <vector>

namespace retrace::jit {

namespace {

void validate_signature(const Node* node) {
  const OpInfo& info = info_of(node->op);
  CHECK(info.result == Rep::Varies || info.result == node->rep);
  CHECK(node->has(kMayExit) == (node->snapshot != nullptr));
  if (info.inputs[0] == Rep::None && node->has(kCalls)) return;
  for (size_t index = 0; index < info.inputs.size(); ++index) {
    Rep actual = index < node->inputs.size() ? node->inputs[index]->rep : Rep::None;
    CHECK(actual == info.inputs[index] || (info.inputs[index] == Rep::Varies && actual != Rep::None));
  }
}

}  // namespace

void validate(const Graph& graph) {
  std::vector<bool> is_defined(graph.node_count());
  auto validate_use = [&](const Node* value, const Block* block) {
    CHECK(value->has(kFloating) || (is_defined[value->id] && value->block->dominates(block)));
  };
  for (const Block* block : graph.blocks) {
    CHECK(graph.blocks[block->index] == block && !block->nodes.empty());
    for (const Node* phi : block->phis) is_defined[phi->id] = true;
    for (Node* node : block->nodes) {
      CHECK(node->block == block && node->has(kEndsBlock) == (node == block->terminator()));
      validate_signature(node);
      for_each_use(node, [&](const Node* value) { validate_use(value, block); });
      is_defined[node->id] = true;
    }
    for (const Block* successor : block->successors) {
      CHECK(successor->index > block->index || successor->is_loop_header());
      CHECK(block->terminator()->op == Op::Jump || successor->predecessors.size() == 1);
    }
  }
  for (const Block* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      CHECK(phi->inputs.size() == block->predecessors.size());
      for (size_t index = 0; index < phi->inputs.size(); ++index) {
        CHECK(phi->inputs[index]->rep == phi->rep);
        validate_use(phi->inputs[index], block->predecessors[index]);
      }
    }
  }
}

}  // namespace retrace::jit
