// Finds the blocks of each loop, and moves those that leave it to after its latch.
//
//   b1: loop                 b1: loop
//     Branch b2 b3             Branch b3 b2
//   b2: Return         =>    b2: Jump b1
//   b3: Jump b1              b3: Return
#include <algorithm>
#include <ranges>

#include "jit/passes/passes.h"

namespace retrace::jit {

void find_loops(Graph& graph) {
  std::erase_if(graph.loops, [](const NaturalLoop* loop) { return loop->header->predecessors.size() == 1; });
  std::pmr::vector<Block*> unvisited(graph.memory());
  for (NaturalLoop* loop : graph.loops | std::views::reverse) {
    auto claim = [&](Block* block) {
      if (std::exchange(block->loop, loop) != loop) unvisited.push_back(block);
    };
    loop->header->loop = loop;
    for (claim(loop->latch()); !unvisited.empty();) {
      const Block* block = unvisited.back();
      unvisited.pop_back();
      std::ranges::for_each(block->predecessors, claim);
    }
    std::span<Block*> range = graph.blocks_of(*loop);
    std::ranges::sort(range, {}, [&](const Block* block) { return std::pair(block->loop != loop, block->index); });
    for (uint32_t index = loop->header->index; Block * block : range) block->index = index++;
  }
  for (uint32_t index = 0; NaturalLoop * loop : graph.loops) {
    loop->index = index++;
    for (Block* block : graph.blocks_of(*loop)) block->loop = loop;
  }
}

}  // namespace retrace::jit
