#include "jit/ir/builder.h"

#include <algorithm>
#include <optional>

#include "runtime/value.h"

namespace retrace::jit {

namespace {

TypeSet types_of_result(Op op, Rep rep) {
  if (rep == Rep::Int32 || op == Op::BoxInt32) return types::kInt32;
  if (rep == Rep::Double || op == Op::BoxDouble) return types::kDouble;
  if (rep == Rep::Bool || op == Op::BoxBool) return types::kBoolean;
  if (op == Op::BoxNumber) return types::kNumber;
  if (op == Op::CharacterString || op == Op::Flatten) return types::kString;
  if (op == Op::LoadSlot || op == Op::LoadArgument || op == Op::LoadElementOrUndefined) return types::kValue;
  return types::kAny;
}

uint8_t alias_class_of(Op op, std::span<Node* const> inputs, int64_t immediate) {
  Memory memory = info_of(op).effects.memory;
  auto first = static_cast<uint8_t>(memory);
  if (memory < Memory::Slots) return first;
  // A global's address is always a link, and different links are different cells.
  int64_t key = memory == Memory::Globals ? inputs[0]->origin()->immediate : immediate / 8;
  return first + static_cast<uint8_t>(key % kAliasBuckets);
}

// The load that gives back what a store wrote.
std::optional<Op> load_of(Op store) {
  switch (store) {
    case Op::StoreShape:
      return Op::LoadShape;
    case Op::StoreSlot:
      return Op::LoadSlot;
    case Op::StoreField:
      return Op::LoadField;
    case Op::StoreScoped:
      return Op::LoadScoped;
    case Op::StoreGlobal:
      return Op::LoadGlobal;
    case Op::StoreElement:
      return Op::LoadElement;
    default:
      return std::nullopt;
  }
}

}  // namespace

TypeSet types_of_bits(uint64_t tagged_bits) {
  Value value = Value::from_bits(tagged_bits);
  if (value.is_number()) return value.is_int32() ? types::kInt32 : types::kDouble;
  if (value.is_boolean()) return types::kBoolean;
  if (value.is_nullish()) return value.is_null() ? types::kNull : types::kUndefined;
  return value.is_empty() ? types::kEmpty : types::kAny;
}

Builder::Builder(Graph& graph, SnapshotSource& snapshots)
    : graph_(graph), snapshots_(snapshots), values_(graph), unescaped_(graph.memory()) {
  cursor_.block = graph.make_block();
  graph.blocks.push_back(cursor_.block);
  graph.set_cursor(cursor_.block);
}

Node* Builder::floating(Op op, Rep rep, int64_t immediate, TypeSet types) {
  Expression expression(op, rep, {}, immediate, 0);
  if (Node* existing = values_.find(expression)) return existing;
  Node* node = graph_.make_floating(op, rep, immediate);
  node->types = rep == Rep::Tagged ? types : types_of_result(op, rep);
  values_.insert(expression, node, nullptr);

  return node;
}

Node* Builder::constant(Rep rep, uint64_t bits) {
  return floating(Op::Constant, rep, static_cast<int64_t>(bits), types_of_bits(bits));
}

Node* Builder::stack_area(uint32_t offset, uint32_t size) {
  graph_.stack_area_size = std::max(graph_.stack_area_size, offset + size);
  return floating(Op::StackArea, Rep::Word, offset);
}

Expression Builder::expression_for(Op op, Rep rep, std::span<Node* const> inputs, int64_t immediate) const {
  Effects effects = info_of(op).effects;
  uint32_t version = effects.memory == Memory::None ? 0 : cursor_.versions[alias_class_of(op, inputs, immediate)];
  return {op, rep, effects.has(kHoldsOwner) ? inputs.first(inputs.size() - 1) : inputs, immediate, version};
}

Node* Builder::emit_as(Op op, Rep rep, std::span<Node* const> inputs, int64_t immediate) {
  if (info_of(op).effects.has(kPinned)) {
    Node* node = append(op, rep, inputs, immediate);
    note_effects(node);
    return node;
  }
  if (Node* folded = fold(op, inputs, immediate)) return folded;
  Expression expression = expression_for(op, rep, inputs, immediate);
  if (Node* existing = values_.find(expression)) return refined(existing);
  Node* node = append(op, rep, inputs, immediate);
  values_.insert(expression, node, cursor_.block);
  return node;
}

Node* Builder::append(Op op, Rep rep, std::span<Node* const> inputs, int64_t immediate) {
  Node* node = graph_.make_node(op, rep, inputs, immediate);
  node->types = types_of_result(op, rep);
  node->block = cursor_.block;
  if (op == Op::Bound) node->types = inputs.back()->types;
  if (!inputs.empty()) node->input_types = inputs[0]->types;
  if (node->effects().memory != Memory::None) node->alias_class = alias_class_of(op, inputs, immediate);
  if (node->has(kMayExit)) node->snapshot = snapshots_.current_snapshot();
  if (node->has(kMayCollect)) youngest_ = nullptr;
  if (node->effects().memory == Memory::Properties) unescaped_.clear();
  cursor_.block->nodes.push_back(node);
  return node;
}

void Builder::note_effects(Node* node) {
  if (node->op == Op::Allocate) {
    youngest_ = node;
    unescaped_.push_back(node);
    return;
  }
  if (node->has(kCalls)) unescaped_.clear();
  if (node->has(kRunsUserCode)) cursor_.versions.fill(++last_version_);
  if (!node->has(kWrites) && node->op != Op::Initialize) return;

  Node* stored = node->inputs.back();
  std::erase(unescaped_, stored->origin());
  if (!node->has(kWrites)) return;
  // Nothing else can be an alias of such a cell, so what is known about others stays true.
  std::optional<Op> load = load_of(node->op);
  node->is_initializing = load && std::ranges::count(unescaped_, node->inputs[0]->origin()) != 0;
  ++last_version_;
  for (uint64_t written = node->writes(); written != 0; written &= written - 1)
    cursor_.versions[static_cast<size_t>(std::countr_zero(written))] = last_version_;
  if (!load) return;
  values_.insert({*load, info_of(*load).result, node->inputs.first(node->inputs.size() - 1), node->immediate,
                  cursor_.versions[node->alias_class]},
                 stored, cursor_.block);
}

Node* Builder::known_as(Op load, Rep rep, Inputs inputs, int64_t immediate) {
  Node* value = values_.find(expression_for(load, rep, {inputs.begin(), inputs.size()}, immediate));
  return value != nullptr ? refined(value) : nullptr;
}

void Builder::assume(Op load, Inputs inputs, int64_t immediate, Node* value) {
  values_.insert(expression_for(load, value->rep, {inputs.begin(), inputs.size()}, immediate), value, cursor_.block);
}

Node* Builder::compare(Condition condition, Node* left, Node* right) {
  return emit(left->rep == Rep::Double ? Op::CompareDouble : Op::CompareInt32, {left, right},
              static_cast<int64_t>(condition));
}

Node* Builder::box(Node* value) {
  switch (value->rep) {
    case Rep::Int32:
      return emit(Op::BoxInt32, {value});
    case Rep::Double:
      return emit(Op::BoxDouble, {value});
    case Rep::Bool:
      return emit(Op::BoxBool, {value});
    default:
      return value;
  }
}

Node* Builder::guard(Node* test, bool expected, Node* value) {
  for (; test->op == Op::Not; test = test->inputs[0]) expected = !expected;
  if (value == nullptr) value = boolean(expected);
  if (test->is_constant() && (test->immediate != 0) == expected) return value;
  if (!test->has(kTest)) test = append(Op::IsTrue, Rep::Bool, {&test, 1}, 0);

  Node* inputs[]{test, value};
  Expression expression(Op::Guard, value->rep, inputs, static_cast<int64_t>(expected), 0);
  if (Node* existing = values_.find(expression)) return refine(existing, value->types);
  Node* node = append(Op::Guard, value->rep, inputs, static_cast<int64_t>(expected));
  node->types = value->types;
  values_.insert(expression, node, cursor_.block);
  return node;
}

Node* Builder::guard_type(Node* value, TypeSet types) {
  value = refined(value);
  if (is_within(value->types, types)) return value;
  ASSERT(value->rep == Rep::Tagged);
  // Exiting at the earlier guard is just as right, and saves one. A load's test for a hole usually ends up this way.
  bool is_own_type_guard = value->op == Op::Guard && value->block == cursor_.block &&
                           value->inputs[0]->op == Op::HasType && value->inputs[0]->inputs[0] == value->inputs[1] &&
                           value->immediate == 1;
  if (is_own_type_guard && (value->types & types) != 0) {
    value->types &= types;
    value->inputs[0]->immediate = value->types;
    return value;
  }
  // The test is not shared, so that it can be narrowed later.
  Node* inputs[]{append(Op::HasType, Rep::Bool, {&value, 1}, types), value};
  Node* node = append(Op::Guard, Rep::Tagged, inputs, 1);
  note_refinement(node, types);
  return node;
}

Node* Builder::pin(Node* value, TypeSet types) {
  value = refined(value);
  Node* node = append(Op::Pin, value->rep, {&value, 1}, 0);
  note_refinement(node, types);
  return node;
}

Node* Builder::refine(Node* alias, TypeSet types) {
  if (is_within(alias->types, types)) return alias;
  Node* node = append(Op::Alias, Rep::Tagged, {&alias, 1}, 0);
  note_refinement(node, types);
  return node;
}

void Builder::note_refinement(Node* alias, TypeSet types) {
  // If the types contradict each other, this code is never reached, and any will do.
  TypeSet both = alias->inputs.back()->types & types;
  alias->types = both != 0 ? both : types;
  Node* origin = alias->origin();
  alias->refinement = std::exchange(origin->refinement, alias);
}

Node* Builder::refined(Node* value) const {
  Node* alias = value->origin()->refinement;
  for (size_t passed = 0; alias != nullptr && passed < kMaxPassedFacts; alias = alias->refinement, ++passed) {
    if (!alias->block->dominates_cursor) continue;
    return alias->types != value->types && is_within(alias->types, value->types) ? alias : value;
  }
  return value;
}

void Builder::resume(const Cursor& cursor) {
  if (cursor.block != cursor_.block) {
    graph_.set_cursor(cursor.block);
    youngest_ = nullptr;
    unescaped_.clear();
  }
  cursor_ = cursor;
  // A block takes its place in the order when it is first entered, so the path that was lowered first falls through.
  if (cursor.block->index == 0 && cursor.block != graph_.blocks.front()) {
    cursor.block->index = static_cast<uint32_t>(graph_.blocks.size());
    graph_.blocks.push_back(cursor.block);
  }
}

Block* Builder::make_successor(Block* predecessor) {
  Block* block = graph_.make_block();
  block->dominator = predecessor;
  block->depth = predecessor->depth + 1;
  block->predecessors.push_back(predecessor);
  block->is_cold = predecessor->is_cold;
  predecessor->successors.push_back(block);
  return block;
}

std::array<Builder::Cursor, 2> Builder::branch(Node* test) {
  bool is_negated = false;
  for (; test->op == Op::Not; test = test->inputs[0]) is_negated = !is_negated;
  std::array<Cursor, 2> arms;
  if (test->is_constant()) {
    arms[test->immediate != 0 ? 0 : 1] = cursor_;
  } else {
    if (!test->has(kTest)) test = append(Op::IsTrue, Rep::Bool, {&test, 1}, 0);
    append(Op::Branch, Rep::None, {&test, 1}, 0);
    for (Cursor& arm : arms) arm = {make_successor(cursor_.block), cursor_.versions};
  }
  if (is_negated) std::swap(arms[0], arms[1]);
  return arms;
}

std::span<Builder::Cursor> Builder::branch(Node* index, std::span<const uint32_t> table) {
  append(Op::Switch, Rep::None, {&index, 1}, 0);
  cursor_.block->table = table;
  std::span<Cursor> arms = graph_.make_array<Cursor>(std::ranges::max(table) + 1);
  for (Cursor& arm : arms) arm = {make_successor(cursor_.block), cursor_.versions};
  return arms;
}

void Builder::merge(std::span<const Cursor> predecessors) {
  Cursor joined{graph_.make_block(), predecessors.front().versions};
  Block* dominator = predecessors.front().block;
  ++last_version_;
  for (const Cursor& predecessor : predecessors) {
    resume(predecessor);
    append(Op::Jump, Rep::None, {}, 0);
    predecessor.block->successors.push_back(joined.block);
    joined.block->predecessors.push_back(predecessor.block);
    while (!dominator->dominates_cursor) dominator = dominator->dominator;
    for (size_t index = 0; index < kAliasClassCount; ++index) {
      if (joined.versions[index] != predecessor.versions[index]) joined.versions[index] = last_version_;
    }
  }
  joined.block->is_cold = std::ranges::all_of(joined.block->predecessors, &Block::is_cold);
  joined.block->dominator = dominator;
  joined.block->depth = dominator->depth + 1;
  resume(joined);
}

Node* Builder::phi(Rep rep, TypeSet types, std::span<Node* const> inputs) {
  Node* node = graph_.make_node(Op::Phi, rep, inputs, 0);
  node->types = rep == Rep::Tagged ? types : types_of_result(Op::Phi, rep);
  node->block = cursor_.block;
  cursor_.block->phis.push_back(node);
  return node;
}

NaturalLoop* Builder::begin_loop(Snapshot* start) {
  Cursor entry = cursor_;
  merge({&entry, 1});
  cursor_.versions.fill(++last_version_);
  return graph_.loops.emplace_back(graph_.make<NaturalLoop>(cursor_.block, start));
}

void Builder::end_loop(const NaturalLoop& loop) {
  append(Op::Jump, Rep::None, {}, 0);
  cursor_.block->successors.push_back(loop.header);
  loop.header->predecessors.push_back(cursor_.block);
}

}  // namespace retrace::jit
