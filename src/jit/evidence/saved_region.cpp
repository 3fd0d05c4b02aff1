#include "jit/evidence/saved_region.h"

#include <unordered_map>

namespace retrace::jit {

void SavedRegion::add(const Sites& sites, TreeLinks links) {
  std::unordered_map<const Cell*, Reference> holders;
  for (size_t trace = 0; trace < links.size(); ++trace) {
    for (LinkId id = Links::kFirstSlot; id < links[trace]->slot_count(); ++id) {
      if (const Cell* cell = links[trace]->binding(id).cell)
        holders.try_emplace(cell, Reference{id, static_cast<uint16_t>(trace), {}});
    }
  }
  auto refer = [&](const Cell* cell, Role role) {
    auto holder = cell != nullptr ? holders.find(cell) : holders.end();
    if (holder == holders.end()) return;
    references_.push_back({holder->second.link, holder->second.trace, role});
    ++sites_.back().reference_count;
  };
  sites_.reserve(sites_.size() + sites.size());
  for (auto [context, site] : sites) {
    sites_.push_back({*site, context, 0});
    for (const Shape* shape : site->shapes.all()) refer(shape, Role::Shape);
    for (const Cell* callee : site->callees.all()) refer(callee, Role::Callee);
    refer(site->key, Role::Key);
  }
}

Region SavedRegion::take_bound(TreeLinks links, const Contexts& contexts) {
  std::vector<std::pair<uint32_t, Site>> taken;
  SavedRegion rest;
  std::span<const Reference> unread = references_;
  for (const SavedSite& saved : sites_) {
    std::span<const Reference> references = unread.first(saved.reference_count);
    unread = unread.subspan(saved.reference_count);
    Site site{saved.facts};
    bool is_bound = references.empty();
    for (Reference reference : references) {
      Cell* cell = reference.link != kNoLink ? links[reference.trace]->binding(reference.link).cell : nullptr;
      if (cell == nullptr) continue;
      is_bound = true;
      if (reference.role == Role::Shape) site.shapes.add(static_cast<Shape*>(cell));
      if (reference.role == Role::Callee) site.callees.add(cell);
      if (reference.role == Role::Key) site.key = cell;
    }
    if (is_bound && contexts[saved.context].code != nullptr) {
      taken.emplace_back(saved.context, site);
    } else {
      rest.sites_.push_back(saved);
      rest.references_.insert(rest.references_.end(), references.begin(), references.end());
    }
  }
  *this = std::move(rest);

  // A site that was recorded again while it was dormant has been saved twice.
  std::ranges::sort(taken, {}, [](const auto& entry) { return std::pair(entry.first, entry.second.offset); });
  Region region;
  for (const auto& [context, site] : taken) {
    Site* twin = region.find({context, site.offset});
    twin != nullptr ? void(twin->merge(site)) : void(region.add(context, site));
  }
  return region;
}

void SavedRegion::save(Writer& writer) const { writer(sites_, references_); }

void SavedRegion::load(Reader& reader, const std::function<std::optional<uint32_t>(uint32_t)>& renumber) {
  reader(sites_, references_);
  for (Reference& reference : references_) {
    std::optional<uint32_t> trace = renumber(reference.trace);
    reference = {trace ? reference.link : kNoLink, static_cast<uint16_t>(trace.value_or(0)), reference.role};
  }
}

}  // namespace retrace::jit
