#include "jit/evidence/profile.h"

#include "runtime/code.h"

namespace retrace::jit {

namespace {

using bytecode::Opcode;

struct SavedSite {
  SiteFacts facts;
  uint16_t visits;
  uint8_t shape_count, callee_count;
};

// Such an instruction is lowered the same way whatever it has seen.
bool is_plain(Opcode opcode) {
  return opcode == Opcode::Move || opcode == Opcode::Jump || opcode == Opcode::JumpBack || opcode == Opcode::Return ||
         (opcode >= Opcode::LoadUndefined && opcode <= Opcode::LoadString) || opcode == Opcode::NewObject ||
         opcode == Opcode::NewClosure || opcode == Opcode::NewScope || opcode == Opcode::NewArray;
}

}  // namespace

const Profile::CountedSite* Profile::find(uint32_t offset) const {
  static constexpr CountedSite kPlainSite{{{.flags = Site::kRan}}};
  uint16_t number = numbers_.empty() ? kNever : numbers_[offset / 2];
  return number >= kFirstSite ? &sites_[number - kFirstSite] : number == kPlain ? &kPlainSite : nullptr;
}

Profile::CountedSite* Profile::visit(uint32_t offset) {
  if (numbers_.empty()) numbers_.resize(body_.code.size() / 2);
  uint16_t& number = numbers_[offset / 2];
  if (number == kNever && sites_.size() < kMaxSites) {
    ++size_;
    number = is_plain(body_.at(offset)->opcode) ? kPlain : static_cast<uint16_t>(kFirstSite + sites_.size());
    if (number != kPlain) sites_.emplace_back().offset = offset;
  }
  return number >= kFirstSite ? &sites_[number - kFirstSite] : nullptr;
}

void Profile::consult_caches(const Code& code) {
  constexpr uint32_t kTellingMisses = 3;
  for (Site& site : sites_) {
    if (site.shapes.count() != 1 || site.has(Site::kIrregular)) continue;
    const bytecode::Instruction& instruction = *body_.at(site.offset);
    bytecode::OperandInfo last = instruction.info().operands().back();
    if (last.kind == bytecode::OperandKind::Cache &&
        code.caches[instruction.read<uint32_t>(last)].miss_count >= kTellingMisses)
      site.shapes.expect(2);
  }
}

void Profile::save(Writer& writer) const {
  std::vector<uint8_t> plain_bits((numbers_.size() + 7) / 8);
  for (size_t index = 0; index < numbers_.size(); ++index)
    plain_bits[index / 8] |= static_cast<uint8_t>((numbers_[index] == kPlain ? 1 : 0) << index % 8);
  std::vector<SavedSite> saved;
  saved.reserve(sites_.size());
  for (const CountedSite& site : sites_)
    saved.push_back({site, site.visits, site.shapes.count(), site.callees.count()});
  writer(calls, plain_bits, saved, loop_types_);
}

void Profile::load(Reader& reader) {
  std::vector<uint8_t> plain_bits;
  std::vector<SavedSite> saved;
  reader(calls, plain_bits, saved, loop_types_);
  for (uint32_t index = 0; index < plain_bits.size() * 8; ++index) {
    if ((plain_bits[index / 8] >> index % 8 & 1) != 0) visit(index * 2);
  }
  for (const SavedSite& old : saved) {
    CountedSite& site = *visit(old.facts.offset);
    static_cast<SiteFacts&>(site) = old.facts;
    site.visits = old.visits;
    site.shapes.expect(old.shape_count);
    site.callees.expect(old.callee_count);
  }
}

void Profile::trace(gc::Marker& marker) const {
  if (marker.is_full()) return;
  for (const Site& site : sites_) site.for_each_cell([&](const Cell* cell) { marker.mark(cell); });
}

void Profile::sweep_old(const gc::Marker& marker) {
  for (Site& site : sites_) {
    site.shapes.drop_dead(marker);
    site.callees.drop_dead(marker);
    if (!marker.is_marked(site.key)) site.flags |= Site::kManyKeys, site.key = nullptr;
  }
}

}  // namespace retrace::jit
