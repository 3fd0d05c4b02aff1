// Removes the cells that never escape: objects, arrays, scopes, closures, iterators and `arguments`. Their fields
// become values, and an exit that needs such a cell is told how to make it.
//
//   v1 = Allocate {x}
//   StoreSlot v1, v0, +24          =>    Guard test   ; new3={x} +24=v0 r5=Sunk
//   Guard test   ; r5=v1                 v2 = Alias v0
//   v2 = LoadSlot v1, +24
#include <algorithm>
#include <optional>

#include "jit/passes/passes.h"

namespace retrace::jit {

namespace {

constexpr size_t kMaxFields = 400;  // Of all the cells together, since every block has a value for each.
constexpr int64_t kWordSize = 8;

struct Field {
  int64_t offset;
  Rep rep;
  size_t index = 0;  // Into a State.
  bool is_loaded = false;
  std::pmr::vector<Node*> stores;
};

struct Candidate {
  Field* find(int64_t offset) {
    auto field = std::ranges::find(fields, offset, &Field::offset);
    return field != fields.end() ? &*field : nullptr;
  }

  Node* node;
  bool escapes = false;
  std::pmr::vector<Field> fields;
};

struct Place {
  Candidate* cell = nullptr;
  int64_t offset = 0;
};

using State = std::span<Node*>;  // The value of each field. Null is zero.

bool is_store(Op op) {
  using enum Op;
  return op == Initialize || op == StoreShape || op == StoreSlot || op == StoreField || op == StoreScoped ||
         op == StoreElement;
}

bool is_load(Op op) {
  using enum Op;
  return op == LoadFixed || op == LoadShape || op == LoadSlot || op == LoadField || op == LoadScoped ||
         op == LoadElement;
}

bool is_barrier(Op op) { return op == Op::WriteBarrier || op == Op::ElementBarrier; }

class Sinker {
 public:
  explicit Sinker(Graph& graph) : graph_(graph), cells_(graph.memory()), entries_(graph.memory()) {}

  void run() {
    for (const Block* block : graph_.blocks) {
      for (Node* node : block->nodes) {
        if (node->op == Op::Allocate) cells_.push_back({node, false, std::pmr::vector<Field>(graph_.memory())});
      }
    }
    if (cells_.empty()) return;
    by_id_ = graph_.make_array<Candidate*>(graph_.node_count());
    for (Candidate& cell : cells_) by_id_[cell.node->id] = &cell;
    for (const Block* block : graph_.blocks) {
      for (const auto* nodes : {&block->phis, &block->nodes}) {
        for (Node* node : *nodes) note_uses(node);
      }
    }
    number_fields();
    if (!std::ranges::all_of(cells_, &Candidate::escapes)) rewrite();
  }

 private:
  Place place_of(Node* value) const {
    int64_t offset = 0;
    for (value = value->origin(); value->op == Op::AddOffset; value = value->inputs[0]->origin())
      offset += value->immediate;
    return {value->op == Op::Allocate ? by_id_[value->id] : nullptr, offset};
  }
  Place sunk_place_of(Node* value) const {
    Place place = place_of(value);
    return place.cell != nullptr && !place.cell->escapes ? place : Place{};
  }

  // What a load or a store touches, if that is always the same field.
  std::optional<int64_t> offset_of(const Node* access, Place base) const {
    if (access->op != Op::LoadElement && access->op != Op::StoreElement) return base.offset + access->immediate;
    const Node* index = access->inputs[1]->origin();
    if (!index->is_constant() || index->int32() < 0) return std::nullopt;
    return base.offset + index->int32() * kWordSize;
  }

  void note_uses(Node* node) {
    if (is_barrier(node->op) || node->op == Op::AddOffset) return;
    for (size_t index = 0; index < node->inputs.size(); ++index) {
      Place place = place_of(node->inputs[index]);
      if (place.cell == nullptr) continue;
      bool is_last = index + 1 == node->inputs.size();
      if (index == 0 && (is_load(node->op) || is_store(node->op))) {
        note_access(node, place);
      } else if (is_store(node->op) && is_last) {
        // What holds it decides, if that may be sunk.
        Place holder = place_of(node->inputs[0]);
        place.cell->escapes |= holder.cell == nullptr || !offset_of(node, holder);
      } else {
        place.cell->escapes |= !is_last || !((node->has(kAlias) && !node->has(kMayCollect)) || is_load(node->op));
      }
    }
  }

  void note_access(Node* node, Place base) {
    Candidate& cell = *base.cell;
    std::optional<int64_t> offset = offset_of(node, base);
    cell.escapes |= !offset || *offset % kWordSize != 0 || *offset > int64_t{SunkPlace::kMaxOffset};
    if (!offset) return;
    Rep rep = is_load(node->op) ? node->rep : node->inputs.back()->rep;
    Field* field = cell.find(*offset);
    if (field == nullptr) {
      // An element that it was not made with may lie beyond the cell, behind a guard that always fails.
      cell.escapes |= node->op == Op::LoadElement || node->op == Op::StoreElement;
      field = &cell.fields.emplace_back(Field{*offset, rep, 0, false, std::pmr::vector<Node*>(graph_.memory())});
    }
    cell.escapes |= field->rep != rep;
    field->is_loaded |= is_load(node->op);
    if (is_store(node->op)) field->stores.push_back(node);
  }

  // A cell inside another stays sunk only if nothing but snapshots ever reads it from there, and no phi holds it.
  bool spread_escapes(const Candidate& holder) {
    bool changed = false;
    for (const Field& field : holder.fields) {
      bool is_plain = !holder.escapes && !field.is_loaded && std::ranges::all_of(field.stores, [&](const Node* store) {
        return store->block == holder.node->block;
      });
      for (Node* store : field.stores) {
        Candidate* held = sunk_place_of(store->inputs.back()).cell;
        if (held != nullptr && !is_plain) held->escapes = changed = true;
      }
    }
    return changed;
  }

  void number_fields() {
    auto settle = [&] {
      while (std::ranges::count_if(cells_, [&](const Candidate& cell) { return spread_escapes(cell); }) != 0) {
      }
    };
    settle();
    size_t count = 0;
    for (Candidate& cell : cells_) {
      cell.escapes |= count == SunkPlace::kMaxCells || field_count_ + cell.fields.size() > kMaxFields;
      if (cell.escapes) continue;
      ++count;
      for (Field& field : cell.fields) field.index = field_count_++;
    }
    settle();
  }

  void rewrite() {
    std::span<State> states = graph_.make_array<State>(graph_.blocks.size());
    for (Block* block : graph_.blocks) {
      state_ = states[block->index] = graph_.make_array<Node*>(field_count_);
      if (!block->predecessors.empty()) std::ranges::copy(states[block->predecessors[0]->index], state_.begin());
      if (block->is_loop_header()) block->loop->snapshot = expand(block->loop->snapshot);
      if (block->predecessors.size() > 1) join(block, states);
      Snapshot *original = nullptr, *expanded = nullptr;
      std::erase_if(block->nodes, [&](Node* node) {
        if (node->snapshot != nullptr) {
          if (std::exchange(original, node->snapshot) != node->snapshot) expanded = expand(original);
          node->snapshot = expanded;
        }
        return replace(node);
      });
    }
    for (auto [phi, field] : loop_phis_) phi->inputs[1] = value_in(states[phi->block->loop->latch()->index], *field);
  }

  Node* value_in(State state, const Field& field) {
    Node*& value = state[field.index];
    if (value == nullptr) {
      value = graph_.make_floating(Op::Constant, field.rep, 0);
      value->types = types::kEmpty;
    }
    return value;
  }

  void join(Block* block, std::span<State> states) {
    graph_.set_cursor(block->dominator);
    for (const Candidate& cell : cells_) {
      if (cell.escapes || !cell.node->block->dominates_cursor) continue;
      for (const Field& field : cell.fields) {
        auto is_in_loop = [&](const Node* store) { return block->loop->contains(store->block); };
        auto differs = [&](const Block* from) { return states[from->index][field.index] != state_[field.index]; };
        bool is_loop = block->is_loop_header();
        if (is_loop ? std::ranges::none_of(field.stores, is_in_loop)
                    : std::ranges::none_of(block->predecessors, differs))
          continue;
        std::span<Node*> inputs = graph_.make_array<Node*>(block->predecessors.size());
        for (size_t index = 0; index < (is_loop ? 1 : inputs.size()); ++index)
          inputs[index] = value_in(states[block->predecessors[index]->index], field);
        Node* phi = state_[field.index] = block->phis.emplace_back(graph_.make_node(Op::Phi, field.rep, inputs, 0));
        phi->block = block;
        if (is_loop) loop_phis_.emplace_back(phi, &field);
      }
    }
  }

  // Gives whether the node is to go.
  bool replace(Node* node) {
    if (node->op == Op::Allocate) {
      Candidate* cell = sunk_place_of(node).cell;
      if (cell == nullptr) return false;
      for (const Field& field : cell->fields) state_[field.index] = field.offset == 0 ? node->inputs[1] : nullptr;
      return false;
    }
    if (!is_load(node->op) && !is_store(node->op) && !is_barrier(node->op)) return false;
    Place base = sunk_place_of(node->inputs[0]);
    if (base.cell == nullptr || is_barrier(node->op)) return base.cell != nullptr;
    const Field& field = *base.cell->find(offset_of(node, base).value());
    if (is_store(node->op)) return state_[field.index] = node->inputs.back(), true;
    node->become_alias(value_in(state_, field));
    return false;
  }

  Snapshot* expand(Snapshot* snapshot) {
    std::pmr::vector<Candidate*> needed(graph_.memory());
    auto need = [&](Node* value) {
      Candidate* cell = value != nullptr ? sunk_place_of(value).cell : nullptr;
      if (cell != nullptr && std::ranges::count(needed, cell) == 0) needed.push_back(cell);
    };
    for (const Snapshot::Entry& entry : snapshot->entries) need(entry.value);
    if (needed.empty()) return snapshot;
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (size_t index = 0; index < needed.size(); ++index) {
      for (const Field& field : needed[index]->fields) need(state_[field.index]);
    }
    std::ranges::sort(needed);

    entries_.clear();
    auto add = [&](Snapshot::Entry entry) {
      if (Place place = sunk_place_of(entry.value); place.cell != nullptr) {
        SunkPlace where{};
        where.cell = static_cast<uint16_t>(std::ranges::find(needed, place.cell) - needed.begin());
        where.offset = static_cast<uint16_t>(place.offset);
        entry.value = graph_.make_floating(Op::Sunk, entry.value->rep, std::bit_cast<uint16_t>(where));
      }
      entries_.push_back(entry);
    };
    using Role = Snapshot::Role;
    for (const Candidate* cell : needed) {
      add({static_cast<uint32_t>(cell->node->immediate), cell->node->types, cell->node->inputs[0], Role::Cell});
      for (const Field& field : cell->fields) {
        Node* value = state_[field.index];
        if (value == nullptr) continue;
        if (value->op == Op::BoxInt32 || value->op == Op::BoxDouble) value = value->inputs[0];
        add({static_cast<uint32_t>(field.offset), value->types, value,
             field.rep == Rep::Tagged ? Role::Field : Role::RawField});
      }
    }
    std::ranges::for_each(snapshot->entries, add);
    std::span<Snapshot::Entry> entries = graph_.make_array<Snapshot::Entry>(entries_.size());
    std::ranges::copy(entries_, entries.begin());
    return graph_.make<Snapshot>(snapshot->point, entries);
  }

  Graph& graph_;
  std::pmr::vector<Candidate> cells_;  // In the order of their allocation.
  std::span<Candidate*> by_id_;
  size_t field_count_ = 0;
  State state_;
  std::pmr::vector<std::pair<Node*, const Field*>> loop_phis_{graph_.memory()};
  std::pmr::vector<Snapshot::Entry> entries_;
};

}  // namespace

void sink_allocations(Graph& graph) { Sinker(graph).run(); }

}  // namespace retrace::jit
