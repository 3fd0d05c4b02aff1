// A loop has a tree for each type map that it is entered with; they are siblings, and are tried in turn. A tree is a
// root trace and the branch traces that were stitched to its exits. Merging a tree replaces it with one whose root
// covers all their paths.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "jit/lowering/lower.h"

namespace retrace::jit {

class Loop;
class Tree;

// The failed recordings that started at one loop header or one exit.
struct Attempts {
  uint8_t failures = 0;
  uint8_t leaves = 0;
  uint16_t forgiven = 0;
};

struct Trace : Unit {
  struct ExitState {
    int32_t countdown;
    Attempts attempts{};
  };

  explicit Trace(Tree& owner) : tree(owner) {}
  const ExitPoint& point_of(uint32_t exit) const { return tables.points[exits()[exit].point]; }

  Tree& tree;
  SideTables tables;
  std::vector<ExitState> exit_states;
  Position start;
  uint32_t retries = 0;  // How many traces in a row gave up at this same start, before this one.
};

// The trees that each watchpoint would invalidate.
using Dependents = std::unordered_multimap<const Watchpoint*, Tree*>;

class Tree {
 public:
  Tree(Loop& owner, Region evidence, Dependents& dependents)
      : loop(owner), region(std::move(evidence)), dependents_(dependents) {}
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  ~Tree() { forget_watchpoints(); }

  Trace& root() const { return *traces_.front(); }
  Trace& add(std::unique_ptr<Trace> trace);
  void invalidate();
  bool is_valid() const { return is_valid_; }
  void trace(gc::Marker& marker) const;

  Loop& loop;
  Region region;  // The union of all that was recorded.
  bool accepts_any_types = false;
  uint32_t merges = 0;
  int32_t settle_countdown = 0;  // Counts the iterations that end in a branch trace.

 private:
  void forget_watchpoints();

  Dependents& dependents_;
  std::vector<const Watchpoint*> watchpoints_;
  std::vector<std::unique_ptr<Trace>> traces_;
  bool is_valid_ = true;
};

class Loop final : public CompilerData {
 public:
  static Loop& of(Code& code, uint32_t index);
  Loop(Code& function, uint32_t index);

  // Takes the place of `replaced`, or else becomes the last sibling.
  void install(std::unique_ptr<Tree> tree, Tree* replaced = nullptr);
  void retire(Tree& tree);
  // Only while no compiled code is running and nothing is being recorded.
  void free_retired() { retired_.clear(); }
  size_t tree_count() const { return trees_.size(); }

  // The next recording may start once the header has been reached that many times with no tree that fits.
  void wait(int32_t visits);
  // Counts such a visit.
  bool is_due() { return trees_.empty() || --mismatch_countdown_ <= 0; }
  void blacklist();

  void trace(gc::Marker& marker) override;

  Code& code;
  LoopFacts& facts;
  LoopState& state;
  Contexts contexts;
  Oracle oracle;
  Attempts attempts;
  uint32_t branch_count = 0;
  uint32_t invalidations = 0;

 private:
  void link_siblings();

  std::vector<std::unique_ptr<Tree>> trees_;
  std::vector<std::unique_ptr<Tree>> retired_;  // They may still be running.
  int32_t mismatch_countdown_ = 0;
};

}  // namespace retrace::jit
