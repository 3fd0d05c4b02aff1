#include "jit/evidence/region.h"

namespace retrace::jit {

namespace {

constexpr size_t kUsualSites = 8;

}  // namespace

Site& Region::add(uint32_t context, const Site& site) {
  if (context >= sites_.size()) sites_.resize(context + 1);
  ASSERT(sites_[context].empty() || sites_[context].back().offset < site.offset);
  ++size_;
  if (sites_[context].empty()) sites_[context].reserve(kUsualSites);
  return sites_[context].emplace_back(site);
}

Site* Region::find(Position position) {
  if (position.context >= sites_.size()) return nullptr;
  std::vector<Site>& sites = sites_[position.context];
  auto site = std::ranges::lower_bound(sites, position.offset, {}, &Site::offset);
  return site != sites.end() && site->offset == position.offset ? &*site : nullptr;
}

const Site* Region::find(Position position, const Site* previous) const {
  std::span<const Site> sites = sites_in(position.context);
  bool has_next = std::less_equal()(sites.data(), previous) && std::less()(previous, sites.data() + sites.size()) &&
                  previous != &sites.back();
  if (has_next && previous[1].offset == position.offset) return previous + 1;
  return const_cast<Region*>(this)->find(position);
}

bool Region::merge(const Region& other) {
  bool changed = false;
  sites_.resize(std::max(sites_.size(), other.sites_.size()));
  for (uint32_t context = 0; context < other.sites_.size(); ++context) {
    std::vector<Site> added;
    for (const Site& site : other.sites_[context]) {
      if (Site* existing = find({context, site.offset})) {
        changed |= existing->merge(site);
      } else {
        added.push_back(site);
      }
    }
    std::vector<Site>& sites = sites_[context];
    auto middle = sites.insert(sites.end(), added.begin(), added.end());
    std::ranges::inplace_merge(sites, middle, {}, &Site::offset);
    size_ += added.size();
    changed |= !added.empty();
  }
  closing_types.resize(std::max(closing_types.size(), other.closing_types.size()));
  for (size_t reg = 0; reg < other.closing_types.size(); ++reg) {
    changed |= !is_within(other.closing_types[reg], closing_types[reg]);
    closing_types[reg] |= other.closing_types[reg];
  }
  return changed;
}

std::vector<std::pair<uint32_t, const Site*>> Region::all_sites() const {
  std::vector<std::pair<uint32_t, const Site*>> all;
  all.reserve(size_);
  for (uint32_t context = 0; context < sites_.size(); ++context) {
    for (const Site& site : sites_[context]) all.emplace_back(context, &site);
  }
  return all;
}

void Region::for_each_cell(const CellVisitor& visit) const {
  for (const std::vector<Site>& sites : sites_) {
    for (const Site& site : sites) site.for_each_cell(visit);
  }
}

}  // namespace retrace::jit
