// Comparisons, truthiness and typeof. Each `test_` function gives a Bool, or null if it has no fast path.
#include "jit/lowering/lowering.h"

#include "runtime/operations.h"

namespace retrace::jit {

bool Lowering::lower_comparison() {
  using enum Opcode;
  Opcode opcode = instruction_->opcode;
  Node* test = nullptr;
  switch (opcode) {
    case Not:
      return give(ir_.emit(Op::Not, {test_truth(in_[0])}));
    case TypeOf:
      return lower_type_of();
    case InstanceOf:
      return lower_instance_of();
    case Equal:
    case JumpIfEqual:
      test = test_equality(false);
      break;
    case StrictEqual:
    case JumpIfStrictEqual:
      test = test_equality(true);
      break;
    case Less:
    case JumpIfLess:
      test = test_relation(Condition::Less);
      break;
    case LessEqual:
    case JumpIfLessEqual:
      test = test_relation(Condition::LessEqual);
      break;
    case Greater:
    case JumpIfGreater:
      test = test_relation(Condition::Greater);
      break;
    case GreaterEqual:
    case JumpIfGreaterEqual:
      test = test_relation(Condition::GreaterEqual);
      break;
    default:
      return false;
  }
  if (test != nullptr) return conclude_test(test);
  return attempt_on_numbers() || fall_back(std::array{ir_.cursor()});
}

bool Lowering::conclude_test(Node* test) { return result_of(*instruction_) ? give(test) : jump_if(test); }

Node* Lowering::test_relation(Condition condition) {
  TypeSet both = in_[0].types | in_[1].types;
  if (both == types::kInt32) return ir_.compare(condition, as_int32(in_[0]), as_int32(in_[1]));
  if (!is_within(both, types::kNumber | types::kOddball)) return nullptr;
  return ir_.compare(condition, as_double(in_[0]), as_double(in_[1]));
}

Node* Lowering::test_equality(bool is_strict) {
  using namespace types;
  Operand left = in_[0], right = in_[1];
  TypeSet both = left.types | right.types;
  auto is_certainly = [](Operand operand, TypeSet allowed) { return is_within(operand.node->types, allowed); };
  auto same_word = [&] {
    return ir_.emit(Op::SameWord, {ir_.refined(ir_.box(left.node)), ir_.refined(ir_.box(right.node))});
  };

  if (Node* test = test_type_name(left.node, right.node)) return test;
  if (Node* test = test_type_name(right.node, left.node)) return test;

  // If one side is of these types, it decides the comparison whatever the other is.
  TypeSet decisive = is_strict ? kOddball | kObject | kSymbol : kNullish;
  bool is_decided = is_certainly(left, decisive) || is_certainly(right, decisive);
  if (!is_decided && is_within(both, kNumber)) return test_relation(Condition::Equal);
  if (is_certainly(right, decisive) || (!is_decided && right.is(decisive))) std::swap(left, right);
  if (left.is(decisive)) {
    guarded(left, left.is(kObject) ? kObject : decisive);
    return is_strict ? same_word() : has_type(right.node, kNullish);
  }

  if (both == kString) {
    auto is_atom = [&](Node* node) { return cell_of(node) != nullptr && cell_of<String>(node)->is_atom(); };
    if (is_atom(left.node) && is_atom(right.node)) return same_word();
    return ir_.emit(Op::StringsEqual, {guarded(left, kString), guarded(right, kString)});
  }
  for (TypeSet by_identity : {TypeSet{kObject | kNull}, TypeSet{kObject | kUndefined}, kBoolean,
                              TypeSet{kInt32 | kNull}, TypeSet{kInt32 | kUndefined}}) {
    if (!is_within(both, by_identity)) continue;
    guarded(left, by_identity);
    guarded(right, by_identity);
    return same_word();
  }
  if (!is_strict) return nullptr;
  return ir_.emit(Op::StrictlyEqual, {guarded(left, kValue), guarded(right, kValue)});
}

// For `typeof value === "literal"`, which then needs no string.
Node* Lowering::test_type_name(Node* name, Node* literal) {
  name = name->origin();
  if (name->op != Op::CallPure || cell_of(literal) == nullptr || name->inputs[0] != helper(type_of, "type_of"))
    return nullptr;
  Node* value = name->inputs[1];
  const std::pair<Atom, TypeSet> primitives[]{{Atom::number, types::kNumber},       {Atom::string, types::kString},
                                              {Atom::boolean, types::kBoolean},     {Atom::symbol, types::kSymbol},
                                              {Atom::undefined, types::kUndefined}, {Atom::bigint, types::kBigInt}};
  for (auto [text, types] : primitives) {
    if (cell_of(literal) == atom(text)) return has_type(value, types);
  }
  bool is_function = cell_of(literal) == atom(Atom::function);
  if (!is_function && cell_of(literal) != atom(Atom::object)) return nullptr;
  if (known_code(value) != nullptr) return ir_.boolean(is_function);
  return ir_.emit(Op::IsObjectOfType, {value}, is_function ? 1 : 0);
}

bool Lowering::lower_instance_of() {
  if (site_->is_generic() || site_->sole_key() == nullptr) return false;
  Node* constructor = guard_identity(in_[1].node, site_->key);
  Node* prototype = prototype_of_instances(constructor);
  if (prototype == nullptr) return false;
  Node* shape = observed(Binding::of(cell_of<Closure>(constructor)->shape(vm_)));
  shape = below(ir_.guard(ir_.emit(Op::IsLinked, {load_shape(constructor), shape}), true, constructor), shape);
  std::optional<Answer> method = try_ask(QueryKind::Get, shape, constant(symbol(WellKnown::hasInstance)));
  if (!method || method->access.kind != PropertyAccess::Kind::Constant ||
      !is_native(cell_of(method->value), NativeId::FunctionHasInstance))
    return false;
  return give(ir_.emit(Op::InheritsFrom, {guarded(in_[0], types::kValue), prototype, ask(QueryKind::ShapeOrigin)}));
}

Node* Lowering::test_truth(Operand operand) {
  using namespace types;
  auto is_not_zero = [&](Node* integer) {
    return ir_.emit(Op::Not, {ir_.compare(Condition::Equal, integer, ir_.int32(0))});
  };
  if (operand.node->rep == Rep::Bool) return operand.node;
  if (operand.is(kInt32)) return is_not_zero(as_int32(operand));
  if (operand.is(kNumber))
    return ir_.compare(Condition::Greater, ir_.emit(Op::AbsDouble, {as_double(operand)}), ir_.number(0));
  if (operand.is(kString)) return is_not_zero(string_length(guarded(operand, kString)));
  if (operand.is(kObject | kNullish)) return has_type(guarded(operand, kObject | kNullish), kCell);
  if (operand.is(kOddball)) {
    return ir_.emit(Op::SameWord,
                    {guarded(operand, operand.is(kBoolean) ? kBoolean : kOddball), ir_.tagged(Value::kTrue)});
  }
  return ir_.emit(Op::IsTruthy, {ir_.box(operand.node)});
}

bool Lowering::lower_type_of() {
  const std::pair<TypeSet, Value> examples[]{{types::kNumber, Value::int32(0)},
                                             {types::kString, String::empty_string()},
                                             {types::kBoolean, Value::boolean(false)},
                                             {types::kUndefined, Value::undefined()}};
  for (auto [types, example] : examples) {
    if (!in_[0].is(types)) continue;
    guarded(in_[0], types);
    return give(constant(type_of(example)));
  }
  // It is given a guarded value, or it could be hoisted above the test for Empty.
  Node* name = ir_.emit_as(Op::CallPure, Rep::Tagged, {helper(type_of, "type_of"), guarded(in_[0], types::kValue)});
  return give(Builder::typed(name, types::kString));
}

}  // namespace retrace::jit
