// Calls. The callee, the receiver and the arguments are evaluated straight into consecutive registers.
#include <algorithm>

#include "bytecode/generator.h"

namespace retrace::bytecode {

namespace {

bool has_spread(ast::NodeList list) {
  return std::any_of(list.begin(), list.end(), [](const ast::Node* node) { return node->is(ast::Kind::Spread); });
}

// A call points at the name of what it calls, or else at its arguments.
uint32_t call_position(const ast::Call& call) {
  const ast::Node& callee = *call.callee;
  if (callee.is(ast::Kind::Member)) return callee.end - callee.as<ast::Member>().name->length;
  if (callee.is(ast::Kind::PrivateMember) || callee.is(ast::Kind::SuperMember))
    return callee.as<ast::Index>().key->start;
  return callee.is(ast::Kind::Identifier) ? callee.start : call.callee_end;
}

}  // namespace

// The registers for a callee and its receiver, on top of the stack.
Register Generator::call_slots(Register result) {
  if (result + 1U != next_register_ || holds_variable(result)) return new_register(2);
  new_register();
  return result;
}

void Generator::callee_and_receiver(const Node& callee, Register slots) {
  Temporaries temporaries(*this);
  Register receiver = slots + 1;
  switch (callee.kind) {
    case Kind::Member:
    case Kind::Index:
    case Kind::PrivateMember:
      into(*object_of(callee), receiver);
      return load(prepare_property(callee, receiver, callee.end), slots);
    case Kind::SuperMember: {
      Place place = prepare_super(callee.as<ast::Index>());
      move(receiver, place.receiver);
      return load(place, slots);
    }
    case Kind::OptionalChain: {
      Label skipped;
      Label end;
      Label* outer = std::exchange(chain_end_, &skipped);
      callee_and_receiver(*callee.as<ast::Wrapper>().operand, slots);
      chain_end_ = outer;
      jump(end);
      bind(skipped);
      emit<op::LoadUndefined>(slots);
      emit<op::LoadUndefined>(receiver);
      return bind(end);
    }
    case Kind::Identifier: {
      Binding binding = resolve(callee.as<ast::Identifier>());
      emit<op::LoadUndefined>(receiver);
      return load_variable(binding, find_object(binding, receiver), slots);
    }
    default:
      into(callee, slots);
      return emit<op::LoadUndefined>(receiver);
  }
}

// With a spread among them, the arguments become one array.
operand::Range Generator::arguments(Register slots, ast::NodeList list) {
  if (has_spread(list)) {
    build_array(list, new_register());
  } else {
    for (const Node* argument : list) into(*argument, new_register());
  }
  return {slots, static_cast<uint16_t>(next_register_ - slots)};
}

// What the engine's own built-ins say in place of anything that a script could replace. False if the call is not one.
//
//   $call(f, receiver, ...)      f.call(receiver, ...)
//   $define(object, key, value)  CreateDataPropertyOrThrow, as a statement
//   $box(value)                  ToObject, except that null and undefined stay as they are
//   $argumentsFrom(n)            The array that a rest parameter at that place would get, made only if this is reached
bool Generator::intrinsic(const ast::Call& node, Register result) {
  if (!compilation_.source->has_intrinsics || !node.callee->is(Kind::Identifier)) return false;
  std::string_view name = node.callee->as<ast::Identifier>().name->text();
  ast::NodeList operands = node.arguments;
  if (name == "$call") {
    Register slots = call_slots(result);
    into(*operands[0], slots);
    into(*operands[1], slots + 1);
    emit<op::Call>(result, arguments(slots, operands.subspan(2)));
  } else if (name == "$define") {
    Register object = value(*operands[0]);
    Register key = value(*operands[1]);
    emit<op::Define>(object, key, value(*operands[2]), DefineKind::Field);
  } else if (name == "$box") {
    Label end;
    into(*operands[0], result);
    jump<op::JumpIfNullish>(end, result, true);
    emit<op::ToObject>(result, result);
    bind(end);
  } else if (name == "$argumentsFrom") {
    body().needs_frame = true;
    emit<op::NewRestArray>(result, static_cast<uint32_t>(operands[0]->as<ast::Number>().value));
  } else {
    return false;
  }
  return true;
}

void Generator::call(const ast::Call& node, Register result) {
  if (intrinsic(node, result)) return;
  Register slots = call_slots(result);
  callee_and_receiver(*node.callee, slots);
  if (node.is_optional) jump<op::JumpIfNullish>(*chain_end_, slots, true);
  operand::Range range = arguments(slots, node.arguments);
  bool is_spread = has_spread(node.arguments);
  mark(call_position(node), node.callee_start, node.callee_end);
  if (node.is_direct_eval) {
    EvalSite site{{link_at(node.start), surroundings_.field_count}, node.permissions, node.is_strict};
    body().eval_sites.push_back(std::make_shared<EvalSite>(std::move(site)));
    emit<op::CallEval>(result, range, environment_.holder, body().eval_sites.size() - 1, is_spread);
  } else if (is_spread) {
    emit<op::CallSpread>(result, slots, slots + 1, slots + 2);
  } else {
    emit<op::Call>(result, range);
  }
}

void Generator::construct(Register slots, ast::NodeList list, Register new_target, PositionEntry where,
                          Register result) {
  emit<op::LoadUndefined>(slots + 1);
  operand::Range range = arguments(slots, list);
  mark(where.position, where.subject_start, where.subject_end);
  if (has_spread(list)) return emit<op::ConstructSpread>(result, slots, new_target, slots + 2);
  emit<op::Construct>(result, range, new_target);
}

void Generator::new_expression(const ast::Call& node, Register result) {
  Register slots = call_slots(result);
  into(*node.callee, slots);
  construct(slots, node.arguments, slots, {0, node.start, node.callee_start, node.callee_end}, result);
}

// https://tc39.es/ecma262/#sec-super-keyword-runtime-semantics-evaluation
void Generator::super_call(const ast::SuperCall& node, Register result) {
  Register new_target = value(*node.new_target);
  Register instance = new_register(2);
  emit<op::GetPrototype>(instance, value_in(*node.callee, instance));
  construct(instance, node.arguments, new_target, {0, node.start, 0, 0}, instance);

  Binding binding = resolve(*node.this_value);
  Register previous = binding.where == Binding::Where::Register ? binding.holder : new_register();
  Label is_first;
  load_unchecked(binding, previous);
  jump<op::JumpIfEmpty>(is_first, previous, true);
  throw_static(StaticError::SuperCalledTwice);
  bind(is_first);
  initialize(binding, instance);
  initialize_fields(instance);
  move(result, instance);
}

// A call that the source does not spell out.
void Generator::invoke(Register result, Register callee, Register receiver, std::optional<Register> argument) {
  Temporaries temporaries(*this);
  uint16_t count = argument ? 3 : 2;
  Register slots = new_register(count);
  move(slots, callee);
  move(slots + 1, receiver);
  if (argument) move(slots + 2, *argument);
  emit<op::Call>(result, operand::Range{slots, count});
}

}  // namespace retrace::bytecode
