// Builds a graph, optimizing as it goes: each node is first folded, then looked up among those that dominate it, and a
// load is first looked up among the stores. So the lowering can say everything naively.
#pragma once

#include <initializer_list>

#include "jit/ir/graph.h"
#include "jit/ir/value_table.h"

namespace retrace::jit {

class SnapshotSource {
 public:
  // The state before the operation being lowered, to which a failed guard returns.
  virtual Snapshot* current_snapshot() = 0;

 protected:
  ~SnapshotSource() = default;
};

using Inputs = std::initializer_list<Node*>;

class Builder {
 public:
  // A block that is not finished, and what memory is like at its end.
  struct Cursor {
    Block* block = nullptr;
    std::array<uint32_t, kAliasClassCount> versions{};
  };

  // Starts in the entry block.
  Builder(Graph& graph, SnapshotSource& snapshots);

  Node* constant(Rep rep, uint64_t bits);
  Node* int32(int32_t value) { return constant(Rep::Int32, static_cast<uint32_t>(value)); }
  Node* boolean(bool value) { return constant(Rep::Bool, static_cast<uint64_t>(value)); }
  Node* number(double value) { return constant(Rep::Double, std::bit_cast<uint64_t>(value)); }
  Node* tagged(uint64_t bits) { return constant(Rep::Tagged, bits); }
  Node* floating(Op op, Rep rep, int64_t immediate = 0, TypeSet types = types::kAny);
  Node* stack_area(uint32_t offset, uint32_t size);

  Node* emit(Op op, Inputs inputs, int64_t immediate = 0) { return emit_as(op, info_of(op).result, inputs, immediate); }
  Node* emit_as(Op op, Rep rep, std::span<Node* const> inputs, int64_t immediate = 0);
  Node* emit_as(Op op, Rep rep, Inputs inputs, int64_t immediate = 0) {
    return emit_as(op, rep, std::span(inputs.begin(), inputs.size()), immediate);
  }
  Node* compare(Condition condition, Node* left, Node* right);
  Node* box(Node* value);
  // The low 32 bits of an int32 or of an exact sum, computed without its overflow checks.
  Node* narrow(Node* value, unsigned depth = 0);
  // Gives a node that was just made the types that its maker knows it has.
  static Node* typed(Node* node, TypeSet types) {
    if (node->rep == Rep::Tagged && (node->types & types) != 0) node->types &= types;
    return node;
  }

  // Exits unless the test gives `expected`. What is safe only because of that must use the result, which is `value`.
  Node* guard(Node* test, bool expected = true, Node* value = nullptr);
  Node* guard_type(Node* value, TypeSet types);
  // Without a guard: for a value that a branch has tested.
  Node* pin(Node* value, TypeSet types = types::kAny);
  // For a value that has just passed a guard or a pin, which proves these types too.
  Node* refine(Node* alias, TypeSet types);
  // The value with all that is known about it here.
  Node* refined(Node* value) const;
  // What a load would give, if that is known without one.
  Node* known(Op load, Inputs inputs, int64_t immediate = 0) {
    return known_as(load, info_of(load).result, inputs, immediate);
  }
  Node* known_as(Op load, Rep rep, Inputs inputs, int64_t immediate);
  void assume(Op load, Inputs inputs, int64_t immediate, Node* value);
  // Whether a store into it needs no write barrier, because nothing can have collected since it was allocated.
  bool is_young(Node* cell) const { return cell->origin() == youngest_; }

  const Cursor& cursor() const { return cursor_; }
  void resume(const Cursor& cursor);
  void expect_to_be_rare() const { cursor_.block->is_cold = true; }
  // Ends the block. Gives the cursors for true and false; one has no block if the test is constant.
  std::array<Cursor, 2> branch(Node* test);
  // The same for an index into a table, which is of successors from zero up. Gives a cursor for each.
  std::span<Cursor> branch(Node* index, std::span<const uint32_t> table);
  // Ends each block with a jump to a new one, and continues there.
  void merge(std::span<const Cursor> predecessors);
  Node* phi(Rep rep, TypeSet types, std::span<Node* const> inputs);
  NaturalLoop* begin_loop(Snapshot* start);
  void end_loop(const NaturalLoop& loop);

 private:
  Node* append(Op op, Rep rep, std::span<Node* const> inputs, int64_t immediate);
  Expression expression_for(Op op, Rep rep, std::span<Node* const> inputs, int64_t immediate) const;
  void note_effects(Node* node);
  void note_refinement(Node* alias, TypeSet types);
  Block* make_successor(Block* predecessor);

  // In fold.cpp. Each gives null if it finds nothing simpler.
  Node* fold(Op op, std::span<Node* const> inputs, int64_t immediate);
  Node* fold_checked(Op op, Node* left, Node* right);
  Node* fold_bitwise(Op op, Node* left, Node* right);
  Node* fold_double(Op op, Node* left, Node* right);
  Node* fold_conversion(Op op, Node* input);
  Node* fold_test(Op op, std::span<Node* const> inputs, int64_t immediate);

  Graph& graph_;
  SnapshotSource& snapshots_;
  ValueTable values_;
  Cursor cursor_;
  uint32_t last_version_ = 0;
  Node* youngest_ = nullptr;
  std::pmr::vector<Node*> unescaped_;  // Allocated in this block, and not yet stored or passed anywhere.
};

}  // namespace retrace::jit
