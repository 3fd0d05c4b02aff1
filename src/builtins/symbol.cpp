// https://tc39.es/ecma262/#sec-symbol-objects
#include "builtins/symbol.h"

#include <unordered_map>

#include "builtins/primitive_wrapper.h"
#include "builtins/spec.h"

namespace retrace {

namespace {

constexpr Entry kThisSymbol = this_primitive<CellKind::SymbolObject, &Value::is_symbol>;

// A registered symbol cannot be held weakly by a script, so nobody can tell when an unused one is forgotten.
struct SymbolRegistry : Managed {
  void sweep_weak(const gc::Marker& marker) {
    std::erase_if(by_atom, [&marker](const auto& entry) { return !marker.is_marked(entry.second); });
  }

  std::unordered_map<const String*, Symbol*> by_atom;  // The atom is the symbol's description.
};

// https://tc39.es/ecma262/#sec-symbol-description
Result<Value> symbol_constructor(Vm& vm, const Call& call) {
  if (call.is_construct()) return vm.type_error("Symbol is not a constructor");
  return Symbol::create(vm, call[0].is_undefined() ? nullptr : TRY(to_string(vm, call[0])));
}

// https://tc39.es/ecma262/#sec-symbol.for
Result<Value> symbol_for(Vm& vm, const Call& call) {
  return registered_symbol(vm, vm.intern(TRY(to_string(vm, call[0]))->view(vm)));
}

// https://tc39.es/ecma262/#sec-symbol.keyfor
Result<Value> symbol_key_for(Vm& vm, const Call& call) {
  const Symbol* symbol = call[0].as_if<Symbol>();
  if (symbol == nullptr) return vm.type_error("{} is not a symbol", call[0]);
  return (symbol->flags & Symbol::kRegistered) != 0 ? Value(symbol->description) : Value::undefined();
}

// https://tc39.es/ecma262/#sec-symbol.prototype.description
Result<Value> symbol_description(Vm& vm, const Call& call) {
  const String* description = TRY(kThisSymbol(vm, call)).as<Symbol>()->description;
  return description != nullptr ? Value(description) : Value::undefined();
}

// https://tc39.es/ecma262/#sec-symbol.prototype.tostring
Result<Value> symbol_to_string(Vm& vm, const Call& call) {
  return symbol_descriptive_string(vm, TRY(kThisSymbol(vm, call)).as<Symbol>());
}

constexpr PropertySpec kStatics[]{method("for", symbol_for, 1), method("keyFor", symbol_key_for, 1),
#define SYMBOL(name) computed(#name, [](Vm&) { return Value(symbol(WellKnown::name)); }, kFrozen),
                                  WELL_KNOWN_SYMBOLS(SYMBOL)
#undef SYMBOL
};

constexpr PropertySpec kMethods[]{
    method("toString", symbol_to_string, 0),
    method("valueOf", kThisSymbol, 0),
    getter("description", symbol_description),
    method(WellKnown::toPrimitive, kThisSymbol, 1, NativeId::None, kConfigurable),
    to_string_tag("Symbol"),
};

}  // namespace

Symbol* registered_symbol(Vm& vm, String* atom) {
  auto& symbols = vm.service<SymbolRegistry>(Vm::Service::Symbols).by_atom;
  if (auto found = symbols.find(atom); found != symbols.end()) return found->second;
  Symbol* symbol = Symbol::create(vm, atom, Symbol::kRegistered);
  symbols.emplace(atom, symbol);
  return symbol;
}

// https://tc39.es/ecma262/#sec-symboldescriptivestring
Result<String*> symbol_descriptive_string(Vm& vm, const Symbol* symbol) {
  StringBuilder builder(vm);
  builder.append("Symbol(");
  if (symbol->description != nullptr) builder.append(const_cast<String*>(symbol->description));
  builder.append(u')');
  return builder.finish();
}

constinit const ObjectSpec kSymbolSpec{
    .name = "Symbol", .entry = symbol_constructor, .is_constructor = true, .properties = kStatics};
constinit const ObjectSpec kSymbolPrototypeSpec{.properties = kMethods};

}  // namespace retrace
