// Making keys, and turning them back into values.
#include "runtime/atom_table.h"
#include "runtime/characters.h"
#include "runtime/number.h"
#include "runtime/property.h"
#include "runtime/vm.h"

namespace retrace {

Symbol* Symbol::create(Vm& vm, String* description, uint16_t flags) {
  auto* symbol = make_cell<Symbol>(vm);
  symbol->flags = flags;
  symbol->description = description;
  return symbol;
}

PropertyKey PropertyKey::from_integer(Vm& vm, uint64_t integer) {
  if (integer <= kMaxIndex) return from_index(static_cast<uint32_t>(integer));
  NumberBuffer buffer;
  return from_word(vm.intern(format_number(static_cast<double>(integer), buffer)));
}

PropertyKey PropertyKey::intern(Vm& vm, String* text) {
  std::optional<uint32_t> index = text->view(vm).visit([](auto characters) { return parse_array_index(characters); });
  return index ? from_index(*index) : from_word(vm.atoms().intern(vm, text));
}

Value PropertyKey::to_value(Vm& vm) const { return is_index() ? number_to_string(vm, as_index()) : word_; }

}  // namespace retrace
