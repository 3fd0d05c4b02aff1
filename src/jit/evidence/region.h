// The evidence that a tree is compiled from: which instructions ran, and what was seen at each. It is plain data, so
// it can be lowered again at any time. One recorded trace is a region; so is the union of a whole tree's traces, in
// which paths that rejoin share their sites.
#pragma once

#include <span>
#include <vector>

#include "jit/evidence/callbacks.h"
#include "jit/evidence/site.h"
#include "jit/link/contexts.h"

namespace retrace::jit {

// Picks the tree among its siblings. The contexts name functions.
struct TreeCallback {
  bool operator==(const TreeCallback&) const = default;

  Variable variable;
  uint32_t context;
  Variable captured{};  // A callback of its own, unless the next is the root.
  uint32_t captured_context = kRootContext;
};

class Region {
 public:
  // Sites of one context are added in order.
  Site& add(uint32_t context, const Site& site);
  Site* find(Position position);
  Site& last_in(uint32_t context) { return sites_[context].back(); }
  // Quick if it is the one after `previous`, which may be null.
  const Site* find(Position position, const Site* previous) const;
  std::span<const Site> sites_in(uint32_t context) const {
    return context < sites_.size() ? std::span<const Site>(sites_[context]) : std::span<const Site>();
  }
  size_t size() const { return size_; }
  std::vector<std::pair<uint32_t, const Site*>> all_sites() const;  // Each with its context.
  size_t context_count() const { return sites_.size(); }
  bool merge(const Region& other);  // Gives whether that changed anything.

  void for_each_cell(const CellVisitor& visit) const;

  // By register, for those that are live at the loop's header: on entering the loop, and on jumping back.
  std::vector<TypeSet> entry_types, closing_types;
  std::optional<TreeCallback> callback;

 private:
  std::vector<std::vector<Site>> sites_;  // By context, then in order.
  size_t size_ = 0;
};

}  // namespace retrace::jit
