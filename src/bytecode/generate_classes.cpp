// https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation
#include <algorithm>

#include "bytecode/generator.h"

namespace retrace::bytecode {

using ast::PropertyKind;

namespace {

uint32_t count_instance_elements(const ast::Class& node) {
  return std::count_if(node.elements.begin(), node.elements.end(), [](const ast::Property& element) {
    return !element.is_static && (element.kind == PropertyKind::Field || element.is_private);
  });
}

// No function of a class can run before its closing brace.
uint32_t created_at_of(const ast::Class& node) { return node.end - 1; }

}  // namespace

// An anonymous class takes its name from `name`, or at run time from `key`.
void Generator::class_definition(const ast::Class& node, std::string_view name, std::optional<Register> key,
                                 Register result) {
  Nesting nesting(*this);
  uint32_t created_at = created_at_of(node);
  Register constructor = new_register();
  Register prototype = new_register();
  bool was_strict = std::exchange(is_strict_, true);
  if (!was_strict) body().strictness_changes.push_back(offset());
  enter_scope(node.name_scope);
  node.heritage ? into(*node.heritage, prototype) : emit<op::LoadEmpty>(prototype);
  enter_scope(node.body_scope);
  for (const Variable* variable = node.body_scope->variables; variable; variable = variable->next) {
    if (!variable->name->is_private()) continue;
    emit<op::NewPrivateName>(constructor, Emitter::name(variable->name));
    initialize(*variable, constructor);
  }

  {
    Nesting home(*this);
    bool uses_home = node.constructor->header.uses_home;
    if (uses_home) enter_home_scope();
    uint32_t index = add_function(*node.constructor, node.name ? node.name->text() : name,
                                  {link_at(created_at), count_instance_elements(node)});
    body().functions[index]->source_start = node.start;
    body().functions[index]->source_end = node.end;
    emit<op::NewClosure>(constructor, environment_.holder, index);
    if (key) emit<op::SetFunctionName>(constructor, *key, NamePrefix::None);
    const Node& subject = node.heritage ? *node.heritage : static_cast<const Node&>(node);
    mark(subject.start, subject.start, subject.end);
    emit<op::DefineClass>(prototype, constructor, prototype);
    if (uses_home) emit<op::SetScoped>(environment_.holder, prototype, 0, 0);
  }
  for (const ast::Property& element : node.elements) {
    class_element(node, element, element.is_static ? constructor : prototype);
  }

  Register initializer = new_register();
  if (node.instance_initializer) {
    method(*node.instance_initializer, "<instance_members_initializer>", prototype, initializer, created_at);
    initialize(*node.fields, initializer);
  }
  if (node.binding && node.binding->is_used) initialize(*node.binding, constructor);
  if (node.static_initializer) {
    method(*node.static_initializer, "<static_initializer>", constructor, initializer, created_at);
    mark(node.start);
    invoke(initializer, initializer, constructor);
  }
  is_strict_ = was_strict;
  if (!was_strict) body().strictness_changes.push_back(offset());
  move(result, constructor);
}

// The part of an element that is done once, when the class is defined.
void Generator::class_element(const ast::Class& node, const ast::Property& element, Register home) {
  bool is_field = element.kind == PropertyKind::Field;
  if (element.kind == PropertyKind::StaticBlock || (is_field && !element.storage)) return;
  Temporaries temporaries(*this);
  Register key = new_register();
  if (!element.is_private) property_key(element, key);
  if (is_field) return initialize(*element.storage, key);
  Register function = property_value(element, key, home, created_at_of(node));
  if (node.binding && element.kind == PropertyKind::Method && !element.is_private) {
    set_owner(*element.value, node.binding->declared_at, node.binding->declared_at + node.name->length);
  }
  if (element.storage) return initialize(*element.storage, function);
  if (element.is_private) return define_private(element, home, function);
  DefineKind kind = DefineKind::Method;
  if (element.kind == PropertyKind::Getter) kind = DefineKind::Getter;
  if (element.kind == PropertyKind::Setter) kind = DefineKind::Setter;
  emit<op::Define>(home, key, function, kind);
}

void Generator::define_private(const ast::Property& element, Register object, Register value) {
  Register key = new_register();
  const auto& name = element.key->as<ast::Identifier>();
  // The key was parsed as part of the class, which is outside its initializer.
  bool is_outside = code_.initialized_class && name.variable->scope == code_.initialized_class->body_scope;
  load(is_outside ? resolve_outer(name.name, name.start) : resolve(name), key);
  PrivateKind kind = element.kind == PropertyKind::Field ? PrivateKind::Field : PrivateKind::Method;
  if (element.kind == PropertyKind::Getter) kind = PrivateKind::Getter;
  if (element.kind == PropertyKind::Setter) kind = PrivateKind::Setter;
  mark(name.start);
  emit<op::DefinePrivate>(object, key, value, kind, element.completes_pair);
}

void Generator::initializer_body() {
  std::span<const ast::Property> elements = code_.initialized_class->elements;
  for (const ast::Property& element : elements) {
    if (code_.initializes_statics || element.kind == PropertyKind::Field || !element.storage) continue;
    Temporaries temporaries(*this);
    Register function = new_register();
    load(resolve_outer(element.storage->name, element.key->start), function);
    define_private(element, kThisRegister, function);
  }
  for (const ast::Property& element : elements) {
    if (element.is_static != code_.initializes_statics || element.kind < PropertyKind::Field) continue;
    Nesting nesting(*this);
    if (element.scope) {
      enter_function_scope(element.scope, {});
      hoist_functions(element.scope);
    }
    element.kind == PropertyKind::Field ? field(element)
                                        : statements(element.scope, element.value->as<ast::Block>().body);
  }
  emit<op::Return>(kThisRegister);
}

void Generator::field(const ast::Property& element) {
  std::optional<std::string_view> text = named_key(*element.key);
  Register key = new_register();
  if (element.storage) {
    load(resolve_outer(element.storage->name, element.key->start), key);
  } else if (!text && !element.is_private) {
    into(*element.key, key);
  }
  Register stored = element.value ? property_value(element, key, kThisRegister, element.value->start) : new_register();
  if (!element.value) emit<op::LoadUndefined>(stored);
  if (element.is_private) return define_private(element, kThisRegister, stored);
  mark(element.key->start);
  if (text) return emit<op::DefineNamed>(kThisRegister, stored, string(*text), cache());
  emit<op::Define>(kThisRegister, key, stored, DefineKind::Field);
}

void Generator::default_constructor() {
  if (header_.syntax == FunctionSyntax::DerivedConstructor) {
    Register parent = new_register();
    Register arguments = new_register();
    body().needs_frame = true;
    emit<op::LoadEmpty>(kThisRegister);
    emit<op::NewRestArray>(arguments, 0);
    emit<op::GetPrototype>(parent, kCalleeRegister);
    emit<op::ConstructSpread>(kThisRegister, parent, kNewTargetRegister, arguments);
  }
  initialize_fields(kThisRegister);
  emit<op::Return>(kThisRegister);
}

void Generator::initialize_fields(Register instance) {
  if (surroundings_.field_count == 0) return;
  Temporaries temporaries(*this);
  Register slots = new_register(2);
  load(resolve_outer(known_.fields, header_.start), slots);
  move(slots + 1, instance);
  emit<op::Call>(slots, operand::Range{slots, 2});
}

}  // namespace retrace::bytecode
