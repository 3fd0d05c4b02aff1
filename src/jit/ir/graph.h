// The IR: typed SSA on a control-flow graph. It refers to the heap only by the numbers of link table slots, so nothing
// after the lowering can look at the heap.
//
// Blocks are in topological order, and a block with several successors leads only to blocks with one predecessor. There
// is at most one loop, which is everything from its header on that can reach its latch; inner loops are calls.
#pragma once

#include <bit>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "base/assert.h"
#include "jit/ir/ops.h"

namespace retrace::jit {

struct Block;
struct Node;

// What an exit needs in order to rebuild the interpreter's frames. `point` and `slot` are the lowering's business.
struct Snapshot {
  struct Entry {
    uint32_t slot;
    TypeSet types;
    Node* value;
  };

  uint32_t point;
  std::span<Entry> entries;
};

struct Node {
  Op op;
  Rep rep;
  uint8_t alias_class = 0;
  bool is_often_premature = false;  // A guard that may well fail if it is made before the code gets there.
  bool is_initializing = false;     // A store into a cell that nothing else can reach yet.
  uint16_t effect_bits = effects().bits;
  TypeSet types = types::kAny;
  TypeSet input_types = types::kAny;  // Of the first input, which outlasts the removal of aliases.
  uint32_t id = 0;
  int64_t immediate = 0;
  std::span<Node*> inputs{};
  Snapshot* snapshot = nullptr;
  Block* block = nullptr;
  Node* refinement = nullptr;  // The latest guard on this value's types, then the one before it, and so on.

  Effects effects() const { return info_of(op).effects; }
  bool has(Effects effect) const { return (effect_bits & effect.bits) == effect.bits; }
  void become(Op other) { op = other, effect_bits = effects().bits; }
  bool is_constant() const { return op == Op::Constant; }
  int32_t int32() const { return static_cast<int32_t>(immediate); }
  double number() const { return std::bit_cast<double>(immediate); }

  // The value itself, without the guards that it has passed.
  Node* origin() {
    Node* node = this;
    while (node->has(kAlias)) node = node->inputs.back();
    return node;
  }
  // The alias classes, as bits.
  uint64_t reads() const { return effects().memory == Memory::None || has(kWrites) ? 0 : uint64_t{1} << alias_class; }
  uint64_t writes() const {
    if (has(kRunsUserCode)) return ~uint64_t{0};
    return has(kWrites) && !is_initializing ? uint64_t{1} << alias_class : 0;
  }
};

struct Block {
  explicit Block(std::pmr::memory_resource* memory) : phis(memory), nodes(memory), predecessors(memory) {}

  Node* terminator() const { return nodes.back(); }
  std::span<Block* const> successors() const { return {targets.data(), target_count}; }
  bool dominates(const Block* other) const {
    while (other->depth > depth) other = other->dominator;
    return other == this;
  }

  uint32_t index = 0;
  uint32_t depth = 0;  // In the dominator tree.
  bool is_in_loop = false;
  bool dominates_cursor = false;  // See Graph::set_cursor.
  Block* dominator = nullptr;
  std::pmr::vector<Node*> phis;
  std::pmr::vector<Node*> nodes;
  std::pmr::vector<Block*> predecessors;
  std::array<Block*, 2> targets{};  // A Branch's first is for true.
  size_t target_count = 0;
};

class Graph {
 public:
  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    return new (memory_.allocate(sizeof(T), alignof(T))) T{std::forward<Arguments>(arguments)...};
  }
  template <typename T>
  std::span<T> make_array(size_t size) {
    return {new (memory_.allocate(size * sizeof(T) + 1, alignof(T))) T[size]{}, size};
  }
  Block* make_block() { return make<Block>(&memory_); }
  Node* make_node(Op op, Rep rep, std::span<Node* const> inputs, int64_t immediate) {
    Node* node = make<Node>(op, rep);
    node->id = node_count_++;
    node->immediate = immediate;
    node->inputs = make_array<Node*>(inputs.size());
    for (size_t index = 0; index < inputs.size(); ++index) node->inputs[index] = inputs[index];
    return node;
  }
  std::pmr::memory_resource* memory() { return &memory_; }
  uint32_t node_count() const { return node_count_; }

  // Marks the dominators of one block, so that asking about them takes no walk. Near the last one, that is quick too.
  void set_cursor(Block* block) {
    Block* common = block;
    while (common != nullptr && !common->dominates_cursor) common = common->dominator;
    for (; cursor_ != common; cursor_ = cursor_->dominator) cursor_->dominates_cursor = false;
    for (cursor_ = block; block != common; block = block->dominator) block->dominates_cursor = true;
  }

  Block* preheader() const { return loop_header->predecessors.front(); }
  Block* latch() const { return loop_header->predecessors.back(); }

 private:
  static constexpr size_t kFirstChunkSize = size_t{48} << 10;

  std::pmr::monotonic_buffer_resource memory_{kFirstChunkSize};
  uint32_t node_count_ = 0;
  Block* cursor_ = nullptr;

 public:
  std::pmr::vector<Block*> blocks{&memory_};
  std::pmr::vector<Node*> floating{&memory_};
  Block* loop_header = nullptr;       // Null if nothing jumps back.
  Snapshot* loop_snapshot = nullptr;  // Where a guard that was hoisted out of the loop exits to.
  bool hoists_from_branches = false;  // Whether to stake the loop on guards that not every iteration meets.
  uint32_t stack_area_size = 0;
};

// Visits the references to every value that a node needs: its inputs, then its snapshot's.
template <typename Visitor>
void for_each_use(Node* node, Visitor&& visit) {
  for (Node*& input : node->inputs) visit(input);
  if (node->snapshot == nullptr) return;
  for (Snapshot::Entry& entry : node->snapshot->entries) visit(entry.value);
}

}  // namespace retrace::jit
