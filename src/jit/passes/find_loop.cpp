// Marks the blocks of the loop, and moves those that leave it out of line.
//
//   b1: loop                 b1: loop
//     Branch b2 b3             Branch b3 b2
//   b2: Return         =>    b2: Jump b1
//   b3: Jump b1              b3: Return
#include <algorithm>

#include "jit/passes/passes.h"

namespace retrace::jit {

void find_loop(Graph& graph) {
  Block* header = graph.loop_header;
  if (header == nullptr) return;
  if (header->predecessors.size() == 1) {
    graph.loop_header = nullptr;
    return;
  }
  auto body = std::span(graph.blocks).subspan(header->index);
  graph.latch()->is_in_loop = true;
  for (size_t index = body.size(); index-- > 1;) {
    if (!body[index]->is_in_loop) continue;
    for (Block* predecessor : body[index]->predecessors) predecessor->is_in_loop = true;
  }
  std::ranges::sort(body, {}, [](const Block* block) { return std::pair(!block->is_in_loop, block->index); });
  for (uint32_t index = 0; index < graph.blocks.size(); ++index) graph.blocks[index]->index = index;
}

}  // namespace retrace::jit
