// A parsed pattern. The flags i, m and s are already resolved: case variants are in the sets, `.` is a set, and each
// anchor says which kind it is.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "regexp/char_set.h"

namespace retrace::regexp {

// A count or length with no bound. No subject is this long.
inline constexpr int32_t kUnbounded = INT32_MAX;

using NodeId = int32_t;
inline constexpr NodeId kNoNode = -1;

enum class NodeKind : uint8_t {
  Char,           // value, ignoring the bits in `ignored_bits`
  Set,            // value: the set
  Sequence,       // children
  Alternation,    // children
  Group,          // child, captured as first_group
  Quantifier,     // child, `min` to `max` times
  Look,           // child
  Backreference,  // value: the group, or the index of a name
  InputStart,
  InputEnd,
  LineStart,     // value: the set of line terminators
  LineEnd,       // value: the same
  WordBoundary,  // value: the set of word characters
};

struct Node {
  NodeKind kind = NodeKind::Sequence;
  bool negated : 1 = false;      // Look, WordBoundary
  bool behind : 1 = false;       // Look
  bool lazy : 1 = false;         // Quantifier
  bool named : 1 = false;        // Backreference
  bool ignore_case : 1 = false;  // Backreference
  uint8_t ignored_bits = 0;
  int32_t value = 0;
  int32_t min = 0;
  int32_t max = 0;
  int32_t first_group = 0;  // Groups [first_group, end_group) lie inside a Quantifier or Look.
  int32_t end_group = 0;
  int32_t min_length = 0;  // Bounds on the code units that the node consumes.
  int32_t max_length = 0;
  NodeId child = kNoNode;  // The first one.
  NodeId next = kNoNode;   // The following sibling.
};

// Several groups may share a name if no two of them can take part in one match.
struct GroupName {
  std::u16string name;
  std::vector<int32_t> groups;
};

struct Tree {
  std::vector<Node> nodes;
  std::vector<CharSet> sets;
  std::vector<GroupName> names;
  NodeId root = kNoNode;
  int32_t group_count = 1;  // Group 0 is the whole match.
  bool has_backreferences = false;

  int32_t add_set(CharSet set) {
    sets.push_back(std::move(set));
    return static_cast<int32_t>(sets.size() - 1);
  }

  // What a Char or Set node matches.
  CharSet characters_of(const Node& node) const {
    if (node.kind == NodeKind::Set) return sets[node.value];
    CharSet set;
    set.add(node.value);
    set.add(node.value & ~node.ignored_bits);
    return set;
  }
};

}  // namespace retrace::regexp
