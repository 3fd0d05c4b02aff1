#include "bytecode/outer_scope.h"

#include <bit>
#include <utility>

namespace retrace::bytecode {

using syntax::VariableKind;

OuterVariable OuterVariable::describe(const syntax::Variable& variable) {
  VariableKind kind = variable.kind;
  bool ignores_assignment = syntax::is_immutable(kind) || kind == VariableKind::FunctionName;
  bool is_constant = ignores_assignment || (!variable.is_assigned && !syntax::is_var(kind));
  return {variable.name, variable.location, variable.initialized_at, variable.initialized_until, kind, is_constant};
}

OuterScope::OuterScope(ScopeLink parent, std::shared_ptr<const syntax::SourceSummary> source, Object object,
                       size_t size)
    : parent(std::move(parent)),
      source(std::move(source)),
      object(object),
      is_dynamic(object != Object::None || (this->parent.scope && this->parent.scope->is_dynamic)),
      table(std::bit_ceil(size + size / 2 + 1)) {}

void OuterScope::add(const OuterVariable& variable) {
  size_t mask = table.size() - 1;
  size_t probe = syntax::NameTable::first_probe(variable.name->hash);
  while (table[probe & mask].name) ++probe;
  table[probe & mask] = variable;
}

const OuterVariable* OuterScope::find(const syntax::Name* name) const {
  size_t mask = table.size() - 1;
  for (size_t probe = syntax::NameTable::first_probe(name->hash);; ++probe) {
    const OuterVariable& entry = table[probe & mask];
    if (!entry.name) return nullptr;
    if (entry.name == name || (entry.name->hash == name->hash && entry.name->text() == name->text())) return &entry;
  }
}

}  // namespace retrace::bytecode
