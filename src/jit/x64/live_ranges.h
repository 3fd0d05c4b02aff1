// Where each value is live, and where it is next wanted in a register. Positions number the nodes in block order.
#pragma once

#include <bit>

#include "jit/x64/schedule.h"

namespace retrace::jit::x64 {

// Only of values that are used outside their own block.
class ValueSet {
 public:
  ValueSet() = default;
  ValueSet(Graph& graph, uint32_t size) : words_(graph.make_array<uint64_t>(size / 64 + 1)) {}

  bool contains(const Node* value) const {
    return covers(value) && ((words_[value->id / 64] >> (value->id % 64)) & 1) != 0;
  }
  void insert(const Node* value) {
    if (covers(value)) words_[value->id / 64] |= uint64_t{1} << (value->id % 64);
  }
  void erase(const Node* value) {
    if (covers(value)) words_[value->id / 64] &= ~(uint64_t{1} << (value->id % 64));
  }
  void insert(const ValueSet& other) {
    for (size_t index = 0; index < words_.size(); ++index) words_[index] |= other.words_[index];
  }

 private:
  bool covers(const Node* value) const { return value->id / 64 < words_.size(); }

  std::span<uint64_t> words_;
};

inline bool needs_register(const Node* user, size_t input) {
  return !user->has(kCalls) && !user->inputs[input]->has(kFloating) &&
         !(user->has(kHoldsOwner) && input + 1 == user->inputs.size());
}

size_t predecessor_index(const Block* from, const Block* to);

class LiveRanges {
 public:
  static constexpr uint32_t kNever = UINT32_MAX;

  LiveRanges(Graph& graph, const Schedule& schedule);

  const ValueSet& live_in(const Block* block) const { return live_in_[block->index]; }  // Without its phis.
  const ValueSet& live_out(const Block* block) const { return live_out_[block->index]; }
  // Inside a loop, this looks on into the next iteration.
  uint32_t next_register_use(const Node* value, uint32_t position, const NaturalLoop* loop) const;
  uint32_t register_uses(const Node* value, uint32_t from, uint32_t before) const;
  uint32_t end_of(const Block* block) const { return starts_[block->index + 1]; }  // Just after its last node.

 private:
  struct Use {
    uint32_t position;
    const Use* next;
  };

  void scan(Block* block, uint32_t& position);
  void add_register_use(const Node* value, uint32_t position);

  Graph& graph_;
  uint32_t shared_count_;
  std::span<ValueSet> live_in_, live_out_;
  std::span<const Use*> first_use_;
  std::span<uint32_t> starts_;
};

}  // namespace retrace::jit::x64
