// A unit's link table, and all that the unit assumes. Machine code holds no address and no shape id, only the numbers
// of these slots, so fresh code and code from the cache are one kind of code.
//
// While a unit is lowered, every link is bound as it is made. When it is loaded, a slot holds a word that nothing
// matches, until it is bound in one of three ways:
//
// - by a query whose inputs are bound, such as "the string constants of this function";
// - by the value that fails a guard against it, such as a shape that did not exist when the unit was loaded;
// - by a demand, which the code makes when it gets to something that may not have existed before, such as a global.
//
// Binding a link asks every query that it completes, and binds their results in turn. If any answer differs from the
// recorded one, none of that is bound, and the guard fails. So whatever code lies beyond a guard that has passed has
// all its assumptions checked. Different links never bind to the same thing, so the optimizer may take them to differ.
#pragma once

#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "jit/link/queries.h"
#include "jit/x64/backend.h"

namespace retrace::jit {

struct Question {
  bool operator==(const Question&) const = default;

  QueryKind kind;
  std::array<LinkId, 2> inputs{};
  uint32_t parameter = 0;
};

struct Query : Question {
  LinkId result = kNoLink;
  uint32_t is_watched = 0;
  AccessFacts access{};
  uint64_t constant = 0;  // The result, if that needs no link.
};

class Links {
 public:
  static constexpr auto kFirstSlot = static_cast<LinkId>(FixedSlot::Count);

  // `parent` has the links of the trace that this one branches from.
  Links(Vm& vm, LinkOwner& owner, const Links* parent) : vm_(vm), owner_(owner), parent_(parent) {}

  // For the lowering.
  std::optional<Query> ask(const Question& question);
  LinkId observe(const Binding& binding, uint32_t context = kRootContext);
  LinkId demand(LinkId subject, uint32_t part);  // The same one for the same subject, which may be kNoLink.
  LinkId add_static(const Binding& binding, std::string_view name = {});
  std::string describe(LinkId id) const;

  void finish_lowering() { lowered_.reset(); }

  // From now on the table mirrors the bindings. It has slot_count() slots.
  void attach(uint64_t* table);
  // Binds what depends on nothing that the code has yet to see. False if the unit can never run.
  bool bind_on_load();
  // For a guard that failed against this word, or a link that is demanded.
  void bind_lazily(LinkId id, uint64_t word);

  LinkId slot_count() const { return kFirstSlot + static_cast<LinkId>(links_.size()); }
  const Binding& binding(LinkId id) const { return bindings_[id - kFirstSlot]; }  // Of kind None, until it is bound.
  // Before a query moves an object off this shape, while the unit runs. Code that has loaded the old id must never
  // pass a guard with it: so false if the shape is bound already, and otherwise it never will be.
  bool shun(const Shape* shape);
  const uint64_t* table() const { return table_; }
  bool asks(QueryKind kind) const { return std::ranges::find(queries_, kind, &Query::kind) != queries_.end(); }
  LinkOwner& owner() const { return owner_; }
  const Links* parent() const { return parent_; }

  void save(Writer& writer);
  void load(Reader& reader);
  void for_each_cell(const CellVisitor& visit) const;

 private:
  struct Lowered {
    struct Hash {
      size_t operator()(const Question& question) const;
    };
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<Question, uint32_t, Hash> queries{&memory};
    std::pmr::unordered_map<uint64_t, LinkId> links{&memory};
    std::pmr::unordered_map<uint64_t, LinkId> demands{&memory};
    std::pmr::vector<std::string_view> names{&memory};
  };
  struct Pending {                    // Only in a unit that was loaded.
    std::vector<uint32_t> first_use;  // By link: where its queries start in `uses`.
    std::vector<uint32_t> uses;
    std::vector<uint8_t> refusals;         // By link.
    std::vector<LinkId> bound;             // By the attempt that is under way,
    std::vector<Watchpoint*> watchpoints;  // and what that relies on.
  };

  // links.cpp
  LinkId link_for(const Binding& binding, Link::Source source, std::string_view name = {});
  std::optional<Reply> reply_to(const Question& question);
  Lowered& lowered();

  // binding.cpp
  void index_queries();
  bool fits(LinkId id, const Binding& candidate);
  bool bind(LinkId id, const Binding& candidate);
  bool verify(const Query& query);
  bool conclude(bool succeeded);
  bool is_taken(const Cell* cell) const;
  bool is_bound(LinkId id) const { return id == kNoLink || binding(id).kind != LinkKind::None; }

  Vm& vm_;
  LinkOwner& owner_;
  const Links* parent_;
  std::vector<Link> links_;
  std::vector<Query> queries_;
  std::vector<Binding> bindings_;
  std::vector<const Cell*> shunned_;

  uint64_t* table_ = nullptr;
  std::unique_ptr<Lowered> lowered_;
  std::optional<Pending> pending_;
};

}  // namespace retrace::jit
