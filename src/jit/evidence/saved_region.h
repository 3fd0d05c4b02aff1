// Evidence about the cells that some units were compiled for, between runs. A cell is named by a link that holds it, so
// a site can be used again as soon as the code has bound that link; a cell that the code has no use for is forgotten.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "jit/evidence/region.h"
#include "jit/link/links.h"

namespace retrace::jit {

class SavedRegion {
 public:
  using TreeLinks = std::span<const Links* const>;  // Of each trace.

  bool empty() const { return sites_.empty(); }
  size_t size() const { return sites_.size(); }

  using Sites = std::vector<std::pair<uint32_t, const Site*>>;  // Each with its context.

  void add(const Sites& sites, TreeLinks links);
  // Removes the sites that speak of something bound, or of nothing.
  Region take_bound(TreeLinks links, const Contexts& contexts);

  void save(Writer& writer) const;
  // `renumber` gives a trace's place in the tree now, if it still has one.
  void load(Reader& reader, const std::function<std::optional<uint32_t>(uint32_t)>& renumber);

 private:
  enum class Role : uint16_t { Shape, Callee, Key };
  struct Reference {
    LinkId link;  // kNoLink if its trace is gone.
    uint16_t trace;
    Role role;
  };
  struct SavedSite {
    SiteFacts facts;
    uint32_t context;
    uint32_t reference_count;
  };

  std::vector<SavedSite> sites_;
  std::vector<Reference> references_;  // Those of each site in turn.
};

}  // namespace retrace::jit
