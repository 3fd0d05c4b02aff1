// References, and the operators that write through them. An assignment gives the register that holds its value: a
// variable's, or the spare temporary that it was lent.
#include <algorithm>

#include "bytecode/generator.h"

namespace retrace::bytecode {

namespace {

constexpr size_t kMostCountedProperties = 64;

// Whether it is spelled `a.b.c`.
bool is_dotted_path(const ast::Node* node) {
  for (; node->is(ast::Kind::Member) && !node->is_parenthesized; node = node->as<ast::Member>().object) continue;
  return (node->is(ast::Kind::Identifier) || node->is(ast::Kind::Implicit)) && !node->is_parenthesized;
}

}  // namespace

const ast::Node* Generator::object_of(const Node& property) {
  return property.is(Kind::Member) ? property.as<ast::Member>().object : property.as<ast::Index>().object;
}

// Whether the value cannot be an object.
bool Generator::is_primitive(const Node& node) {
  switch (node.kind) {
    case Kind::Number:
    case Kind::String:
    case Kind::BigInt:
    case Kind::Template:
    case Kind::Unary:
    case Kind::Update:
    case Kind::Binary:
      return true;
    default:
      return false;
  }
}

// The registers of the place keep their values through the code up to `stable_until`.
Generator::Place Generator::prepare(const Node& target, uint32_t stable_until, std::optional<Register> spare) {
  switch (target.kind) {
    case Kind::Identifier: {
      const auto& node = target.as<ast::Identifier>();
      if (!node.is_assigned) return {.type = Place::Type::Initialization, .binding = resolve_own(*node.variable, 0)};
      Binding binding = resolve(node);
      return {.type = Place::Type::Variable, .object = find_object(binding), .binding = binding};
    }
    case Kind::SuperMember:
      return prepare_super(target.as<ast::Index>());
    case Kind::Call:
      effect(target);
      mark(target.start);
      throw_static(StaticError::InvalidAssignmentTarget);
      return {};
    default: {
      const Node& object = *object_of(target);
      Register reg = spare ? value_in(object, *spare) : value(object);
      return prepare_property(target, stable(reg, object.end, stable_until), stable_until);
    }
  }
}

Generator::Place Generator::prepare_property(const Node& node, Register object, uint32_t stable_until) {
  Place place{.type = Place::Type::Named, .object = object};
  bool is_member = node.is(Kind::Member);
  if (is_member ? node.as<ast::Member>().is_optional : node.as<ast::Index>().is_optional) {
    jump<op::JumpIfNullish>(*chain_end_, object, true);
  }
  std::string_view text;
  if (is_member) {
    Name* property = node.as<ast::Member>().name;
    text = property->text();
    place.name = name(property);
    place.position = node.end - property->length;
  } else {
    const Node& key = *node.as<ast::Index>().key;
    place.position = key.start;
    if (std::optional<std::string_view> named = named_key(key)) {
      place.name = string(text = *named);
    } else {
      place.type = node.is(Kind::Index) ? Place::Type::Element : Place::Type::Private;
      place.key = stable(value(key), node.end, stable_until);
    }
  }
  if (text == "length") place.type = Place::Type::Length;
  return place;
}

Generator::Place Generator::prepare_super(const ast::Index& node) {
  Place place{.type = Place::Type::Super, .position = node.key->start};
  place.receiver = value(*node.object);
  into(*node.key, place.key = new_register());
  load(resolve_outer(known_.home, node.start), place.object = new_register());
  emit<op::GetPrototype>(place.object, place.object);
  return place;
}

// For a place that is only written. Strict code may not assign a global that does not exist when its name is evaluated,
// even if the code that runs in between creates it.
Generator::Place Generator::prepare_for_store(const Node& target, uint32_t stable_until, bool runs_code_between) {
  Place place = prepare(target, stable_until);
  const Binding& binding = place.binding;
  if (place.type == Place::Type::Variable && binding.where == Binding::Where::Global && is_strict_ &&
      runs_code_between && !binding.name->is_declared_globally) {
    place.was_defined = new_register();
    emit<op::LoadUndefined>(*place.was_defined);
    emit<op::HasBinding>(*place.was_defined, *place.was_defined, name(binding.name), false);
  }
  return place;
}

// For a place that is read and then written, whose key must be converted only once.
Generator::Place Generator::prepare_for_update(const Node& target, uint32_t stable_until) {
  Place place = prepare(target, stable_until);
  bool has_key = place.type == Place::Type::Element || place.type == Place::Type::Super;
  if (!has_key || is_primitive(*target.as<ast::Index>().key)) return place;
  // A nullish object fails before its key is converted. Reading from it throws an error that names the key.
  Register key = scratch(place.key);
  Label has_object;
  jump<op::JumpIfNullish>(has_object, place.object, false);
  load(place, key);
  emit<op::Throw>(key);
  bind(has_object);
  mark(place.position);
  emit<op::ToPropertyKey>(key, std::exchange(place.key, key));
  return place;
}

void Generator::load(const Place& place, Register result) {
  if (place.type == Place::Type::Variable) return load_variable(place.binding, place.object, result);
  mark(place.position);
  switch (place.type) {
    case Place::Type::Named:
      return emit<op::GetNamed>(result, place.object, place.name, cache());
    case Place::Type::Length:
      return emit<op::GetLength>(result, place.object, cache());
    case Place::Type::Element:
      return emit<op::GetElement>(result, place.object, place.key);
    case Place::Type::Private:
      return emit<op::GetPrivate>(result, place.object, place.key);
    case Place::Type::Super:
      return emit<op::GetSuper>(result, place.object, place.key, place.receiver);
    default:
      return;
  }
}

void Generator::store_variable(const Place& place, Register value) {
  Label no_object;
  Label end;
  if (place.binding.object_span != 0) {
    jump<op::JumpIfEmpty>(no_object, place.object, true);
    mark(place.binding.position);
    emit<op::SetBinding>(place.object, value, name(place.binding.name));
    jump(end);
    bind(no_object);
  }
  if (place.was_defined) {
    Label is_defined;
    jump<op::JumpIfTruthy>(is_defined, *place.was_defined, true);
    mark(place.binding.position);
    throw_static(StaticError::NotDefined, place.binding.name);
    bind(is_defined);
  }
  store(place.binding, value);
  bind(end);
}

void Generator::store(const Place& place, Register value) {
  if (place.type == Place::Type::Variable) return store_variable(place, value);
  if (place.type == Place::Type::Initialization) return initialize(place.binding, value);
  mark(place.position);
  switch (place.type) {
    case Place::Type::Named:
    case Place::Type::Length:
      return emit<op::SetNamed>(place.object, value, place.name, cache());
    case Place::Type::Element:
      return emit<op::SetElement>(place.object, place.key, value);
    case Place::Type::Private:
      return emit<op::SetPrivate>(place.object, place.key, value);
    case Place::Type::Super: {
      Temporaries temporaries(*this);
      operand::Range operands{new_register(0), 4};
      for (Register source : {place.object, place.key, place.receiver, value}) move(new_register(), source);
      return emit<op::SetSuper>(operands);
    }
    default:
      return;
  }
}

void Generator::throw_static(StaticError error, Name* name) {
  emit<op::ThrowStatic>(error, name ? Emitter::name(name) : string(""));
}

// The name that an anonymous function gets by being assigned to the target.
std::string_view Generator::name_given_by(const Node& target) const {
  if (!target.is(Kind::Identifier) || target.is_parenthesized) return {};
  const Name* name = target.as<ast::Identifier>().name;
  return name == known_.default_export ? "default" : name->text();
}

Register Generator::assignment(const ast::Binary& node, Register spare) {
  if (is_too_deep(node)) return spare;
  Temporaries temporaries(*this);
  if (node.operation != TokenKind::Assign) {
    return syntax::is_logical(node.operation) ? logical_assignment(node, spare) : compound_assignment(node, spare);
  }
  const Node& target = *node.left;
  if (target.is_pattern()) {
    Register source = value_in(*node.right, spare);
    if (may_change(source, target.start, target.end)) move(spare, std::exchange(source, spare));
    destructure(target, source, node.right);
    return source;
  }
  Place place = prepare_for_store(target, node.end, !node.right->is_constant);
  if (place.type == Place::Type::Variable && is_plain_register(place.binding)) {
    into(*node.right, place.binding.holder, name_given_by(target));
    return place.binding.holder;
  }
  if (place.type == Place::Type::Named && object_of(target)->is(Kind::Implicit) &&
      this_properties_.size() < kMostCountedProperties &&
      std::find(this_properties_.begin(), this_properties_.end(), place.name) == this_properties_.end()) {
    this_properties_.push_back(place.name);
  }
  Register stored = value_in(*node.right, spare, name_given_by(target));
  if (target.is(Kind::Member) && node.right->is(Kind::Function) && is_dotted_path(&target)) {
    set_owner(*node.right, target.start, target.end);
  }
  if (place.type != Place::Type::Variable) place.position = node.operator_position;
  store(place, stored);
  return stored;
}

Register Generator::logical_assignment(const ast::Binary& node, Register spare) {
  Place place = prepare_for_update(*node.left, node.end);
  Label end;
  load(place, spare);
  short_circuit(node.operation, spare, end);
  into(*node.right, spare, name_given_by(*node.left));
  store(place, spare);
  bind(end);
  return spare;
}

Register Generator::compound_assignment(const ast::Binary& node, Register spare) {
  Place place = prepare_for_update(*node.left, node.end);
  if (place.type == Place::Type::Variable && is_plain_register(place.binding)) {
    Register left = stable(place.binding.holder, node.operator_position, node.end);
    Register right = value_in(*node.right, spare);
    mark(node.operator_position);
    operate(node.operation, place.binding.holder, left, right);
    return place.binding.holder;
  }
  load(place, spare);
  Register right = value(*node.right);
  mark(node.operator_position);
  operate(node.operation, spare, spare, right);
  store(place, spare);
  return spare;
}

Register Generator::update(const ast::Unary& node, Register spare, bool is_used) {
  Temporaries temporaries(*this);
  Place place = prepare_for_update(*node.operand, node.operand->end);
  bool is_in_place = place.type == Place::Type::Variable && is_plain_register(place.binding);
  bool gives_old_value = node.is_postfix && is_used;
  Register before = is_in_place ? place.binding.holder : spare;
  Register after = gives_old_value && !is_in_place ? new_register() : before;
  if (!is_in_place) load(place, before);
  mark(node.start);
  if (gives_old_value) emit<op::ToNumeric>(spare, std::exchange(before, spare));
  node.operation == TokenKind::Increment ? emit<op::Increment>(after, before) : emit<op::Decrement>(after, before);
  if (!is_in_place) store(place, after);
  return gives_old_value ? spare : after;
}

void Generator::declarator(const Node& node, bool is_var) {
  Temporaries temporaries(*this);
  if (!node.is(Kind::Assign)) {
    if (is_var) return;
    Target target = begin_target(node);
    emit<op::LoadUndefined>(target.value);
    return finish_target(target);
  }
  const Node& target = *node.as<ast::Binary>().left;
  const Node& initializer = *node.as<ast::Binary>().right;
  Variable* variable = target.is(Kind::Identifier) ? target.as<ast::Identifier>().variable : nullptr;
  if (variable && syntax::is_disposable(variable->kind)) {
    Register resource = value_in(initializer, new_register(), name_given_by(target));
    mark(initializer.start, initializer.start, initializer.end);
    add_resource(*variable, resource);
    return initialize(*variable, resource);
  }
  if (variable && variable->declared_at == target.start && is_unobserved(*variable)) {
    // Nothing can see the variable until it has its value, so its register can serve as a temporary.
    auto holder = static_cast<Register>(variable->location);
    owners_[holder] = nullptr;
    into(initializer, holder, name_given_by(target));
    owners_[holder] = variable;
    return;
  }
  assignment(node.as<ast::Binary>(), new_register());
}

// Whether it is in a register that nothing reads before the declaration has run.
bool Generator::is_unobserved(const Variable& variable) const {
  return !variable.is_captured && !variable.is_used_early && !is_external(variable) &&
         variable.initialized_at != syntax::kNoPosition && variable.initialized_at > variable.declared_at;
}

}  // namespace retrace::bytecode
