// A loop has a tree for each type map and callback that it is entered with. They are siblings, and are tried in turn.
#pragma once

#include <memory>
#include <vector>

#include "jit/trace/tree.h"

namespace retrace::jit {

class Forest;

class Loop final : public CompilerData {
 public:
  Loop(Forest& owner, Code& function, uint32_t loop_index);

  CodePosition position() const { return {&code, facts.header()}; }
  void note_setback(std::string_view counter) const;
  size_t tree_count() const { return trees_.size(); }
  bool has_trees() const { return !trees_.empty() || !sleeping_.empty(); }
  // For a recording that starts on this frame: the callback that its tree should be for, if any.
  std::optional<TreeCallback> callback_in(Frame& frame);
  bool has_its_last_sibling_next(const Region& region) const;
  // Takes the place of `replaced`, or else becomes the last sibling.
  void install(std::unique_ptr<Tree> tree, Tree* replaced = nullptr);
  // Something that the tree assumed has changed.
  void invalidate(Tree& tree);
  void wake_trees() {
    if (!sleeping_.empty()) [[unlikely]]
      load_sleeping_trees();
  }
  // Only while no compiled code is running and nothing is being recorded.
  void free_retired() { retired_.clear(); }

  // The header is to be reached that many times with no tree that fits before anything more is done about it.
  void wait(int32_t visits);
  // Counts such a visit, and gives whether to record now.
  bool is_due();
  // Takes one step towards being hot, for the loop or for something in it, and gives whether that is reached.
  bool warm_up(uint8_t& steps);
  void hurry();
  void blacklist();
  void hand_over();  // To the function compiler, for good.

  void save(Writer& writer);
  void load(Reader& reader);
  // In a full collection, only trees that may be running keep alive what they are bound to. Any other that loses
  // something is put to sleep.
  void trace(gc::Marker& marker) override;
  void sweep_old(const gc::Marker& marker) override;

  Forest& forest;
  Code& code;
  const uint32_t index;
  LoopFacts& facts;
  LoopState& state;
  Contexts contexts;
  Oracle oracle;
  Heat heat;
  uint8_t steps_to_be_hot;
  bool folds_primitives = true;
  bool hoists_from_branches = true;
  bool has_news = false;  // There is something to save.
  uint32_t branch_count = 0;
  uint32_t growths = 0;  // Branches, in all runs.

 private:
  std::unique_ptr<Tree> take(Tree& tree);
  void link_siblings();
  void load_tree(std::span<const uint8_t> bytes);
  void load_sleeping_trees();

  std::vector<std::unique_ptr<Tree>> trees_;
  std::vector<std::unique_ptr<Tree>>
      fallen_;  // Invalidated, and not yet replaced: better than nothing for the next run.
  std::vector<std::unique_ptr<Tree>> retired_;  // They may still be running.
  std::vector<Writer> sleeping_;                // Trees as they would be saved, to be bound afresh when next wanted.
  int32_t countdown_ = 0;
  uint32_t invalidations_ = 0;
};

}  // namespace retrace::jit
