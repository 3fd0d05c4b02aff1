// Destructuring. For each element the target is evaluated first, then its value is fetched, then it is stored.
#include <algorithm>

#include "bytecode/generator.h"

namespace retrace::bytecode {

using ast::PropertyKind;

// The caller puts the element's value in `Target::value`, unless it already has it in a register.
Generator::Target Generator::begin_target(const Node& element, std::optional<Register> value) {
  Target target{&element, nullptr, {}, 0};
  if (element.is(Kind::Assign)) {
    target.node = element.as<ast::Binary>().left;
    target.fallback = element.as<ast::Binary>().right;
  }
  if (!target.node->is_pattern())
    target.place = prepare_for_store(*target.node, element.end, !value || target.fallback);
  if (value) {
    target.value = *value;
  } else if (target.place.type == Place::Type::Initialization &&
             is_unobserved(*target.node->as<ast::Identifier>().variable)) {
    target.value = target.place.binding.holder;
  } else {
    target.value = new_register();
  }
  return target;
}

void Generator::finish_target(const Target& target, const Node* subject) {
  if (target.fallback) {
    Label has_value;
    jump<op::JumpIfUndefined>(has_value, target.value, false);
    into(*target.fallback, target.value, name_given_by(*target.node));
    bind(has_value);
  }
  target.node->is_pattern() ? destructure(*target.node, target.value, subject) : store(target.place, target.value);
}

// The subject is the expression that gave the value, for error messages.
void Generator::destructure(const Node& pattern, Register source, const Node* subject) {
  if (is_too_deep(pattern)) return;
  Temporaries temporaries(*this);
  mark(pattern.start, subject ? subject->start : 0, subject ? subject->end : 0);
  if (pattern.is(Kind::Object)) return object_pattern(pattern.as<ast::Object>(), source);
  const auto& list = pattern.as<ast::List>();
  Iterator iterator = open_iterator(source, false);
  is_plain_array_pattern(list) ? plain_array_pattern(list, iterator) : array_pattern(list, iterator);
}

void Generator::object_pattern(const ast::Object& pattern, Register source) {
  emit<op::RequireCoercible>(source);
  bool has_rest = !pattern.properties.empty() && pattern.properties.back().kind == PropertyKind::Spread;
  operand::Range keys{new_register(has_rest ? pattern.properties.size() - 1 : 0), 0};
  for (const ast::Property& property : pattern.properties) {
    Temporaries temporaries(*this);
    if (property.kind == PropertyKind::Spread) {
      Target target = begin_target(*property.value);
      emit<op::NewObject>(target.value, 0, cache());
      emit<op::CopyProperties>(target.value, source, keys);
      return finish_target(target);
    }
    std::optional<std::string_view> text = named_key(*property.key);
    Register key = has_rest ? keys.first + keys.count++ : new_register();
    if (has_rest || !text) property_key(property, key);
    Target target = begin_target(*property.value);
    mark(property.key->start);
    text ? get_property(target.value, source, *text) : emit<op::GetElement>(target.value, source, key);
    finish_target(target, property.key);
  }
}

// Whether only the iterator can throw, so that the pattern needs no handler to close it.
bool Generator::is_plain_array_pattern(const ast::List& pattern) const {
  return std::all_of(pattern.items.begin(), pattern.items.end(), [this](const Node* element) {
    if (!element->is(Kind::Identifier)) return element->is(Kind::Hole);
    if (!element->as<ast::Identifier>().is_assigned) return true;
    Binding binding = resolve(element->as<ast::Identifier>());
    if (binding.where == Binding::Where::Slot) binding.where = Binding::Where::Register;
    return is_plain_register(binding);
  });
}

void Generator::plain_array_pattern(const ast::List& pattern, Iterator iterator) {
  std::vector<Label> exhausted(pattern.items.size());
  for (size_t i = 0; i < pattern.items.size(); ++i) {
    Temporaries temporaries(*this);
    if (pattern.items[i]->is(Kind::Hole)) {
      Register skipped = new_register();
      emit<op::IteratorSkip>(skipped, iterator.object, iterator.next);
      jump<op::JumpIfEmpty>(exhausted[i], skipped, true);
      continue;
    }
    Target target = begin_target(*pattern.items[i]);
    step_iterator(iterator, target.value, exhausted[i]);
    finish_target(target);
  }
  Label end;
  close_iterator(iterator, false);
  jump(end);
  for (size_t i = 0; i < pattern.items.size(); ++i) {
    bind(exhausted[i]);
    if (pattern.items[i]->is(Kind::Hole)) continue;
    Temporaries temporaries(*this);
    Target target = begin_target(*pattern.items[i]);
    emit<op::LoadUndefined>(target.value);
    finish_target(target);
  }
  bind(end);
}

void Generator::array_pattern(const ast::List& pattern, Iterator iterator) {
  Register done = new_register();
  emit<op::LoadBoolean>(done, false);
  Cleanup cleanup;
  begin_cleanup(cleanup);
  for (const Node* element : pattern.items) array_pattern_element(*element, iterator, done);
  end_cleanup(cleanup);
  Label end;
  jump<op::JumpIfTruthy>(end, done, true);
  close_iterator(iterator, false);
  jump(end);
  close_on_exits(cleanup, iterator, done);
  bind(end);
}

// `done` is set while the iterator runs, because one that throws is not closed.
void Generator::array_pattern_element(const Node& element, Iterator iterator, Register done) {
  Temporaries temporaries(*this);
  bool is_rest = element.is(Kind::Spread);
  std::optional<Target> target;
  if (!element.is(Kind::Hole)) target = begin_target(is_rest ? *element.as<ast::Wrapper>().operand : element);
  Register item = new_register();
  if (target) is_rest ? build_array({}, target->value) : emit<op::LoadUndefined>(target->value);
  Label exhausted;
  jump<op::JumpIfTruthy>(exhausted, done, true);
  emit<op::LoadBoolean>(done, true);
  if (!target) {
    emit<op::IteratorSkip>(item, iterator.object, iterator.next);
    jump<op::JumpIfEmpty>(exhausted, item, true);
  } else if (is_rest) {
    std::optional<uint32_t> loop = begin_loop(element.start);
    step_iterator(iterator, item, exhausted);
    emit<op::Append>(target->value, item);
    end_loop(loop);
  } else {
    step_iterator(iterator, item, exhausted);
    move(target->value, item);
  }
  emit<op::LoadBoolean>(done, false);
  bind(exhausted);
  if (target) finish_target(*target);
}

}  // namespace retrace::bytecode
