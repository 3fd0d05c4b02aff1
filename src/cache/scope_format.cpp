#include "cache/scope_format.h"

#include <unordered_map>

namespace retrace::cache {

using bytecode::EvalSite;
using bytecode::LazyState;
using bytecode::OuterScope;
using bytecode::OuterVariable;
using bytecode::ScopeLink;
using bytecode::Surroundings;

namespace {

template <typename... Flags>
uint16_t to_bits(Flags... flags) {
  uint16_t bits = 0;
  int next = 0;
  ((bits |= flags << next++), ...);
  return bits;
}

uint16_t bits_of(const syntax::Permissions& permissions) {
  auto [new_target, super_property, super_call, arguments] = permissions;
  return to_bits(new_target, super_property, super_call, arguments);
}

bool has_bit(uint16_t bits, int index) { return (bits >> index & 1) != 0; }

syntax::Permissions permissions_from(uint16_t bits) {
  return {has_bit(bits, 0), has_bit(bits, 1), has_bit(bits, 2), has_bit(bits, 3)};
}

struct StoredFunction {
  uint32_t name;  // Its id and one, or zero.
  uint32_t start, end, parameters_start, length, next;
  uint16_t flags;
  syntax::FunctionSyntax syntax;
  uint8_t permissions;
};

struct StoredVariable {
  uint32_t slot, initialized_at, initialized_until;
  syntax::VariableKind kind;
  bool is_constant;
  uint16_t unused = 0;
};

// Numbers scopes from 1 as it writes them, each after its parent. Zero is the scope outside.
class ScopeWriter {
 public:
  ScopeWriter(Writer& out, const OuterScope* outside) : out_(out), outside_(outside) {}

  // Writes the scopes that are new, from the outermost in, and then the link.
  void write(const Surroundings& surroundings) {
    std::vector<const OuterScope*> unwritten;
    for (const OuterScope* scope = surroundings.link.scope.get(); scope != outside_ && !numbers_.contains(scope);
         scope = scope->parent.scope.get()) {
      unwritten.push_back(scope);
    }
    out_.count(unwritten.size());
    for (size_t i = unwritten.size(); i-- > 0;) write(*unwritten[i]);
    write(surroundings.link);
    out_(surroundings.field_count);
  }

  void write(const EvalSite& site) {
    const auto& [surroundings, permissions, is_strict] = site;
    write(surroundings);
    out_(bits_of(permissions), is_strict);
  }

 private:
  void write(const ScopeLink& link) {
    out_(link.scope.get() == outside_ ? 0 : numbers_.at(link.scope.get()), link.created_at);
  }

  void write(const OuterScope& scope) {
    const auto& [parent, source, object, is_dynamic, holds_only_parameters, table] = scope;
    // In an order that does not depend on how the table was filled, since keys are compared.
    std::vector<const OuterVariable*> variables;
    for (const OuterVariable& variable : table) {
      if (variable.name != nullptr) variables.push_back(&variable);
    }
    std::ranges::sort(variables, {}, &OuterVariable::slot);
    write(parent);
    out_(object, holds_only_parameters);
    out_.count(variables.size());
    for (const OuterVariable* variable : variables) {
      const auto& [name, slot, initialized_at, initialized_until, kind, is_constant] = *variable;
      out_(name->text(), StoredVariable{slot, initialized_at, initialized_until, kind, is_constant});
    }
    numbers_.emplace(&scope, numbers_.size() + 1);
  }

  Writer& out_;
  const OuterScope* outside_;
  std::unordered_map<const OuterScope*, uint32_t> numbers_;
};

class ScopeReader {
 public:
  ScopeReader(Reader& in, const std::shared_ptr<const OuterScope>& outside,
              const std::shared_ptr<syntax::SourceSummary>& summary)
      : in_(in), summary_(summary), scopes_{outside} {}

  Surroundings surroundings() {
    for (uint32_t count = in_.count(); count > 0; --count) scopes_.push_back(scope());
    return {link(), in_.read<uint32_t>()};
  }

  EvalSite site() { return {surroundings(), permissions_from(in_.read<uint16_t>()), in_.read<bool>()}; }

 private:
  ScopeLink link() { return {scopes_[in_.count()], in_.read<uint32_t>()}; }

  std::shared_ptr<OuterScope> scope() {
    ScopeLink parent = link();
    auto object = in_.read<OuterScope::Object>();
    bool holds_only_parameters = in_.read<bool>();
    uint32_t size = in_.count();
    auto scope = std::make_shared<OuterScope>(std::move(parent), summary_, object, size);
    scope->holds_only_parameters = holds_only_parameters;
    for (; size > 0; --size) {
      const syntax::Name* name = summary_->names.intern(in_.text());
      auto stored = in_.read<StoredVariable>();
      scope->add({name, stored.slot, stored.initialized_at, stored.initialized_until, stored.kind, stored.is_constant});
    }
    return scope;
  }

  Reader& in_;
  const std::shared_ptr<syntax::SourceSummary>& summary_;
  std::vector<std::shared_ptr<const OuterScope>> scopes_;
};

}  // namespace

void write_summary(Writer& out, const syntax::SourceSummary& summary) {
  const auto& [names, functions, storage, is_module, has_intrinsics] = summary;
  out(is_module);
  out.count(names.size());
  for (uint32_t id = 0; id < names.size(); ++id) out(names.by_id(id)->text(), names.by_id(id)->is_declared_globally);
  out.count(functions.size());
  for (const auto& [header, free_names, next] : functions) {
    auto [name, start, end, parameters_start, length, form, permissions, is_strict, is_async, is_generator, allows_in,
          has_eval, uses_home] = header;
    out(StoredFunction{name != nullptr ? name->id + 1 : 0, start, end, parameters_start, length, next,
                       to_bits(is_strict, is_async, is_generator, allows_in, has_eval, uses_home), form,
                       static_cast<uint8_t>(bits_of(permissions))});
    out.count(free_names.size());
    out.append(bytes_of(free_names));
  }
}

std::shared_ptr<syntax::SourceSummary> read_summary(Reader in) {
  auto summary = std::make_shared<syntax::SourceSummary>();
  in(summary->is_module);
  // Interned in the same order, they get the same ids.
  for (uint32_t count = in.count(); count > 0; --count) {
    syntax::Name* name = summary->names.intern(in.text());
    in(name->is_declared_globally);
  }
  summary->functions.resize(in.count());
  for (syntax::FunctionSummary& function : summary->functions) {
    auto [name, start, end, parameters_start, length, next, flags, form, permissions] = in.read<StoredFunction>();
    function.header = {name != 0 ? summary->names.by_id(name - 1) : nullptr,
                       start,
                       end,
                       parameters_start,
                       length,
                       form,
                       permissions_from(permissions),
                       has_bit(flags, 0),
                       has_bit(flags, 1),
                       has_bit(flags, 2),
                       has_bit(flags, 3),
                       has_bit(flags, 4),
                       has_bit(flags, 5)};
    function.next = next;
    uint32_t count = in.count();
    ByteSpan bytes = summary->free_names.copy(in.take(count * sizeof(syntax::FreeName)));
    function.free_names = {reinterpret_cast<const syntax::FreeName*>(bytes.data()), count};
  }
  return summary;
}

void write_scopes(Writer& out, const bytecode::FunctionBody& body, const OuterScope* outside) {
  ScopeWriter scopes(out, outside);
  for (const auto& site : body.eval_sites) scopes.write(*site);
  for (const auto& inner : body.functions) {
    out(inner->lazy->summary);
    scopes.write(inner->lazy->surroundings);
  }
}

void read_scopes(Reader in, bytecode::FunctionBody& body, const std::shared_ptr<const OuterScope>& outside,
                 const std::shared_ptr<syntax::SourceSummary>& summary) {
  ScopeReader scopes(in, outside, summary);
  for (auto& site : body.eval_sites) site = std::make_shared<EvalSite>(scopes.site());
  for (const auto& inner : body.functions) {
    inner->lazy = std::make_shared<LazyState>(LazyState{summary, in.read<uint32_t>(), scopes.surroundings()});
    inner->loaded_in = nullptr;
  }
}

void write_whole_site(Writer& out, const EvalSite& site) { ScopeWriter(out, nullptr).write(site); }

}  // namespace retrace::cache
