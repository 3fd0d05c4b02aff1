// The IR: typed SSA on a control-flow graph. It refers to the heap only by the numbers of link table slots, so nothing
// after the lowering can look at the heap.
//
// Blocks are in topological order, and a block with several successors leads only to blocks with one predecessor. A
// loop is entered from its preheader alone, and has one latch. Once find_loops has run, its blocks are consecutive.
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
struct NaturalLoop;
struct Node;

// What an exit needs in order to rebuild the interpreter's frames. `point` and `slot` are the lowering's business.
struct Snapshot {
  // Cells that were never allocated come first: each is a Cell entry and then its fields.
  enum class Role : uint8_t {
    Register,
    Cell,      // `slot` is its size class, and the value its header.
    Field,     // `slot` is an offset.
    RawField,  // The same, but the value is not to be boxed.
  };
  struct Entry {
    uint32_t slot;
    TypeSet types;
    Node* value;
    Role role = Role::Register;
  };

  uint32_t point;
  std::span<Entry> entries;
  bool only_rethrows = false;  // In a graph that is called: there is nothing to rebuild.
};

// An address in one of a snapshot's cells.
struct SunkPlace {
  static constexpr size_t kMaxCells = 64, kMaxOffset = 1023;

  uint16_t cell : 6;
  uint16_t offset : 10;
};

inline constexpr uint32_t kNoSite = UINT32_MAX;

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
  uint32_t site = kNoSite;  // What it was lowered from, for profilers.
  int64_t immediate = 0;
  std::span<Node*> inputs{};
  Snapshot* snapshot = nullptr;
  Block* block = nullptr;
  Node* refinement = nullptr;  // The latest guard on this value's types, then the one before it, and so on.

  Effects effects() const { return info_of(op).effects; }
  bool has(Effects effect) const { return (effect_bits & effect.bits) == effect.bits; }
  void become(Op other) { op = other, effect_bits = effects().bits; }
  void become_alias(Node* value) {
    become(Op::Alias);
    snapshot = nullptr;
    inputs = inputs.first(1);
    inputs[0] = value;
  }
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
    if (!has(kWrites) || is_initializing) return 0;
    auto bit = [](Memory memory) { return uint64_t{1} << static_cast<unsigned>(memory); };
    uint64_t own = uint64_t{1} << alias_class, slots = bit(Memory::Scopes) - bit(Memory::Slots);
    if (own == bit(Memory::Properties)) return own | slots | bit(Memory::Shapes) | bit(Memory::Overflow);
    return (own & (slots | bit(Memory::Shapes))) != 0 ? own | bit(Memory::Properties) : own;
  }
};

struct Block {
  explicit Block(std::pmr::memory_resource* memory)
      : phis(memory), nodes(memory), predecessors(memory), successors(memory) {}

  Node* terminator() const { return nodes.back(); }
  bool is_loop_header() const;
  bool dominates(const Block* other) const {
    while (other->depth > depth) other = other->dominator;
    return other == this;
  }

  uint32_t index = 0;
  uint32_t depth = 0;  // In the dominator tree.
  bool is_cold = false;
  bool dominates_cursor = false;  // See Graph::set_cursor.
  Block* dominator = nullptr;
  NaturalLoop* loop = nullptr;  // The innermost.
  std::pmr::vector<Node*> phis;
  std::pmr::vector<Node*> nodes;
  std::pmr::vector<Block*> predecessors;
  std::pmr::vector<Block*> successors;  // A Branch's first is for true.
  std::span<const uint32_t> table;      // Of a Switch: the successor for each index.
};

struct NaturalLoop {
  Block* preheader() const { return header->predecessors.front(); }
  Block* latch() const { return header->predecessors.back(); }
  // Takes null, the block of a floating node.
  bool contains(const Block* block) const {
    return block != nullptr && block->index >= header->index && block->index <= latch()->index;
  }

  Block* header;
  Snapshot* snapshot;  // Where a guard that was hoisted out of it exits to.
  uint32_t index = 0;
};

inline bool Block::is_loop_header() const { return loop != nullptr && loop->header == this; }

// Which guards to stake a loop on.
enum class Hoisting : uint8_t { None, OfEveryIteration, FromBranchesToo };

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
    node->site = site;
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

  std::span<Block*> blocks_of(const NaturalLoop& loop) {
    return std::span(blocks).first(loop.latch()->index + 1).subspan(loop.header->index);
  }
  Node* make_floating(Op op, Rep rep, int64_t immediate) {
    return floating.emplace_back(make_node(op, rep, {}, immediate));
  }

 private:
  static constexpr size_t kFirstChunkSize = size_t{48} << 10;

  std::pmr::monotonic_buffer_resource memory_{kFirstChunkSize};
  uint32_t node_count_ = 0;
  Block* cursor_ = nullptr;

 public:
  std::pmr::vector<Block*> blocks{&memory_};
  std::pmr::vector<Node*> floating{&memory_};
  std::pmr::vector<NaturalLoop*> loops{&memory_};  // Each comes before those inside it.
  Hoisting hoisting = Hoisting::FromBranchesToo;
  // It runs a whole call, and its one Parameter is the Call. Any other graph runs on a frame of the interpreter.
  bool is_called = false;
  bool has_call_record = false;  // In such a graph, the stack area starts with a Call that lacks only its count.
  uint32_t stack_area_size = 0;
  uint32_t site = kNoSite;  // Of the nodes that are being made.
};

// Visits the references to every value that a node needs: its inputs, then its snapshot's.
template <typename Visitor>
void for_each_use(Node* node, Visitor&& visit) {
  for (Node*& input : node->inputs) visit(input);
  if (node->snapshot == nullptr) return;
  for (Snapshot::Entry& entry : node->snapshot->entries) visit(entry.value);
}

}  // namespace retrace::jit
