// Making a unit's links, and saving them. binding.cpp has what happens in a later run.
#include "jit/link/links.h"

#include <algorithm>

namespace retrace::jit {

namespace {

// Static links are told by their distance from this, so it does not matter where the engine is loaded.
uintptr_t anchor() { return reinterpret_cast<uintptr_t>(&kNoElements); }

}  // namespace

size_t Links::Lowered::Hash::operator()(const Question& question) const {
  return ((size_t{question.parameter} * 1021 + question.inputs[0]) * 1021 + question.inputs[1]) * 61 +
         static_cast<size_t>(question.kind);
}

Links::Lowered& Links::lowered() {
  if (lowered_ == nullptr) lowered_ = std::make_unique<Lowered>();
  return *lowered_;
}

std::optional<Reply> Links::reply_to(const Question& question) {
  auto input = [&](LinkId id) { return id != kNoLink ? binding(id) : Binding{}; };
  return answer(vm_, *this, question.kind, input(question.inputs[0]), input(question.inputs[1]), question.parameter);
}

std::optional<Query> Links::ask(const Question& question) {
  if (auto known = lowered().queries.find(question); known != lowered().queries.end()) return queries_[known->second];
  std::optional<Reply> reply = reply_to(question);
  if (!reply) return std::nullopt;
  Query query{question, kNoLink, reply->watch != nullptr ? 1U : 0U, reply->access};
  if (reply->result.kind == LinkKind::None) {
    query.constant = reply->result.word;
  } else {
    query.result = link_for(reply->result, reply->result.is_static() ? Link::Source::Static : Link::Source::Derived,
                            name_of(question.kind));
  }
  owner_.depend_on(reply->watch);
  lowered().queries.emplace(question, queries_.size());
  return queries_.emplace_back(query);
}

LinkId Links::observe(const Binding& binding, uint32_t context) {
  if (binding.is_static()) return add_static(binding);
  if (binding.kind == LinkKind::Shape) static_cast<Shape*>(binding.cell)->note_cached(vm_);
  LinkId id = link_for(binding, Link::Source::Observed);
  Link& link = links_[id - kFirstSlot];
  link.source = Link::Source::Observed;
  link.hint = binding.kind == LinkKind::Code ? context : hint_of(vm_, binding);
  return id;
}

LinkId Links::add_static(const Binding& binding, std::string_view name) {
  return link_for(binding, Link::Source::Static, name);
}

LinkId Links::demand(LinkId subject, uint32_t part) {
  LinkId& id = lowered().demands[uint64_t{subject} << 32 | part];
  if (id == kNoLink) id = link_for({LinkKind::Word}, Link::Source::Demanded, "demand");
  return id;
}

// One link for each cell and each static address. Other words need not be equal in another run just because they are
// now.
LinkId Links::link_for(const Binding& binding, Link::Source source, std::string_view name) {
  bool is_static = source == Link::Source::Static;
  if (is_static || binding.cell != nullptr) {
    // A table of constant cells has the address of its first, but its link is not a value.
    uintptr_t key = binding.cell != nullptr ? reinterpret_cast<uintptr_t>(binding.cell) : ~binding.word;
    auto [entry, is_new] = lowered().links.try_emplace(key, slot_count());
    if (!is_new) return entry->second;
  }
  links_.push_back({binding.kind, source, 0, is_static ? binding.word - anchor() : traits_of(vm_, binding)});
  bindings_.push_back(binding);
  lowered().names.push_back(name);
  return slot_count() - 1;
}

std::string Links::describe(LinkId id) const {
  std::string text = jit::describe(binding(id));
  return text.empty() ? std::string(lowered_->names[id - kFirstSlot]) : text;
}

void Links::attach(uint64_t* table) {
  table_ = table;
  for (LinkId id = kFirstSlot; id < slot_count(); ++id) table[id] = is_bound(id) ? binding(id).word : kUnboundLink;
}

void Links::save(Writer& writer) { writer(links_, queries_); }

void Links::load(Reader& reader) {
  reader(links_, queries_);
  bindings_.resize(links_.size());
  for (size_t index = 0; index < links_.size(); ++index) {
    const Link& link = links_[index];
    if (link.source != Link::Source::Static) continue;
    uintptr_t address = anchor() + link.traits;
    bindings_[index] = {link.kind, address, link.kind == LinkKind::Value ? reinterpret_cast<Cell*>(address) : nullptr};
  }
}

void Links::for_each_cell(const CellVisitor& visit) const {
  for (const Binding& bound : bindings_) visit(bound.cell);
  for (const Cell* shape : shunned_) visit(shape);
}

}  // namespace retrace::jit
