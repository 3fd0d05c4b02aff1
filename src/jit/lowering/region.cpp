#include "jit/lowering/region.h"

#include "jit/ir/builder.h"

namespace retrace::jit {

namespace {

constexpr size_t kUsualSites = 8;

template <typename Bits>
bool include(Bits& bits, Bits more) {
  bool is_new = (more & ~bits) != 0;
  bits |= more;
  return is_new;
}

}  // namespace

TypeSet type_of_value(Value value) {
  if (value.is_empty() || !value.is_cell()) return types_of_bits(value.bits());
  switch (value.as_cell()->kind) {
    case CellKind::String:
      return types::kString;
    case CellKind::Symbol:
      return types::kSymbol;
    case CellKind::BigInt:
      return types::kBigInt;
    default:
      return value.is_object() ? types::kObject : types::kInternal;
  }
}

bool Site::merge(const Site& other) {
  bool changed = include(flags, static_cast<Flags>(other.flags | (key != other.key ? kGeneric : 0)));
  changed |= include(result, other.result);
  for (size_t index = 0; index < operands.size(); ++index) changed |= include(operands[index], other.operands[index]);
  for (Shape* shape : other.shapes.all()) changed |= shapes.add(shape);
  for (Cell* callee : other.callees.all()) changed |= callees.add(callee);
  return changed;
}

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
  for (size_t reg = 0; reg < other.closing_types.size(); ++reg)
    changed |= include(closing_types[reg], other.closing_types[reg]);
  return changed;
}

void Region::for_each_cell(const CellVisitor& visit) const {
  for (const std::vector<Site>& sites : sites_) {
    for (const Site& site : sites) {
      for (const Shape* shape : site.shapes.all()) visit(shape);
      for (const Cell* callee : site.callees.all()) visit(callee);
      visit(site.key);
    }
  }
}

}  // namespace retrace::jit
