// What has been computed or stored already, for common subexpressions and load forwarding.
//
// An expression that reads memory includes the version of its alias class. A store gives the class a new version, so
// older loads stop matching without being looked for. An entry counts only in the blocks that its own block dominates.
#pragma once

#include <algorithm>
#include <array>

#include "jit/ir/graph.h"

namespace retrace::jit {

struct Expression {
  Expression(Op kind, Rep result, std::span<Node* const> inputs, int64_t constant, uint32_t memory_version)
      : op(kind), rep(result), version(memory_version), immediate(constant) {
    ASSERT(inputs.size() <= operands.size());
    for (size_t index = 0; index < inputs.size(); ++index) operands[index] = inputs[index]->origin();
  }

  bool operator==(const Expression&) const = default;

  Op op;
  Rep rep;
  uint32_t version;
  int64_t immediate;
  std::array<Node*, 3> operands{};
};

// A search gives up after this many facts that hold only on other paths. Thousands of branches would make it quadratic.
constexpr size_t kMaxPassedFacts = 128;

class ValueTable {
 public:
  explicit ValueTable(Graph& graph) : graph_(graph) {}

  // The latest entry that holds at the graph's cursor.
  Node* find(const Expression& expression) const {
    size_t passed = 0;
    for (const Entry* entry = buckets_[bucket_of(expression)]; entry != nullptr; entry = entry->next) {
      if (entry->expression != expression) continue;
      if (entry->block == nullptr || entry->block->dominates_cursor) return entry->value;
      if (++passed == kMaxPassedFacts) break;
    }
    return nullptr;
  }
  // With no block, it holds everywhere.
  void insert(const Expression& expression, Node* value, const Block* block) {
    Entry*& head = buckets_[bucket_of(expression)];
    head = graph_.make<Entry>(expression, value, block, head);
  }

 private:
  static constexpr unsigned kBucketBits = 10;

  struct Entry {
    Expression expression;
    Node* value;
    const Block* block;
    Entry* next;
  };

  static size_t bucket_of(const Expression& expression) {
    constexpr uint64_t kMultiplier = 0x9e37'79b9'7f4a'7c15;
    uint64_t hash = static_cast<uint64_t>(expression.immediate) * 257 + static_cast<uint64_t>(expression.op) +
                    (uint64_t{expression.version} << 20);
    for (const Node* operand : expression.operands) hash = hash * kMultiplier + (operand != nullptr ? operand->id : 0);
    return (hash * kMultiplier) >> (64 - kBucketBits);
  }

  Graph& graph_;
  std::array<Entry*, size_t{1} << kBucketBits> buckets_{};
};

}  // namespace retrace::jit
