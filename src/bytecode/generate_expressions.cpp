// Expressions, in their three contexts: for a value, for their effects, or to decide a jump.
#include "bytecode/generator.h"

namespace retrace::bytecode {

void Generator::into(const Node& node, Register result, std::string_view name) {
  if (is_too_deep(node)) return;
  Temporaries temporaries(*this);
  switch (node.kind) {
    case Kind::Null:
      return emit<op::LoadNull>(result);
    case Kind::True:
    case Kind::False:
      return emit<op::LoadBoolean>(result, node.is(Kind::True));
    case Kind::Hole:
      return emit<op::LoadEmpty>(result);
    case Kind::Number:
      return load_number(node.as<ast::Number>().value, result);
    case Kind::String:
      return emit<op::LoadString>(result, string(node.as<ast::String>().text));
    case Kind::Template:
      return template_literal(node.as<ast::List>(), result);
    case Kind::Array:
      return array_literal(node.as<ast::List>(), result);
    case Kind::IntegerArray:
      return emit<op::NewLiteral>(result, add_literal(node));
    case Kind::Object:
      return object_literal(node.as<ast::Object>(), result);
    case Kind::Function:
      return closure(node.as<ast::Function>(), name, result, node.start);
    case Kind::Class:
      return class_definition(node.as<ast::Class>(), name, std::nullopt, result);
    case Kind::Identifier:
    case Kind::Implicit:
      return identifier(node.as<ast::Identifier>(), result);
    case Kind::Member:
    case Kind::Index:
    case Kind::PrivateMember:
    case Kind::SuperMember:
      return read(node, result);
    case Kind::Call:
      return call(node.as<ast::Call>(), result);
    case Kind::New:
      return new_expression(node.as<ast::Call>(), result);
    case Kind::Unary:
      return unary(node.as<ast::Unary>(), result);
    case Kind::Binary:
      return binary(node.as<ast::Binary>(), result);
    case Kind::Logical:
      return logical(node.as<ast::Logical>(), result);
    case Kind::Conditional:
      return conditional(node.as<ast::Conditional>(), result);
    case Kind::Update:
    case Kind::Assign:
      return move(result, value_in(node, scratch(result)));
    case Kind::Sequence: {
      ast::NodeList items = node.as<ast::List>().items;
      for (const Node* item : items.first(items.size() - 1)) effect(*item);
      return into(*items.back(), result);
    }
    default:
      return rare_expression(node, result);
  }
}

void Generator::rare_expression(const Node& node, Register result) {
  switch (node.kind) {
    case Kind::BigInt:
      mark(node.start);
      return emit<op::LoadBigInt>(result, string(node.as<ast::String>().text), cache());
    case Kind::RegExp: {
      uint32_t pattern = string(node.as<ast::RegExp>().pattern);
      return emit<op::NewRegExp>(result, pattern, string(node.as<ast::RegExp>().flags), cache());
    }
    case Kind::OptionalChain:
      return optional_chain(node, result);
    case Kind::SuperCall:
      return super_call(node.as<ast::SuperCall>(), result);
    case Kind::TemplateObject:
      return emit<op::GetTemplateObject>(result, add_literal(*node.as<ast::Wrapper>().operand), cache());
    case Kind::PrivateIn: {
      Register object = value(*node.as<ast::Binary>().right);
      Register key = value(*node.as<ast::Binary>().left);
      mark(node.as<ast::Binary>().operator_position);
      return emit<op::HasPrivate>(result, object, key);
    }
    case Kind::Yield:
      return yield(node.as<ast::Wrapper>(), result);
    case Kind::YieldStar:
      return yield_star(node.as<ast::Wrapper>(), result);
    case Kind::Await: {
      Register operand = value(*node.as<ast::Wrapper>().operand);
      mark(node.start);
      return await(result, operand);
    }
    case Kind::ImportMeta:
      return emit<op::ImportMeta>(result);
    case Kind::ImportCall: {
      const auto& call = node.as<ast::Binary>();
      Register specifier = new_register();
      Register options = new_register();
      into(*call.left, specifier);
      call.right ? into(*call.right, options) : emit<op::LoadUndefined>(options);
      mark(node.start);
      return emit<op::ImportDynamic>(result, specifier, options);
    }
    default:
      UNREACHABLE();
  }
}

// The register of a variable that has one, ready to be read.
std::optional<Register> Generator::variable_register(const Node& node) {
  if (!node.is(Kind::Identifier) && !node.is(Kind::Implicit)) return std::nullopt;
  const Variable* variable = node.as<ast::Identifier>().variable;
  if (!variable || variable->is_captured) return std::nullopt;
  Binding binding = resolve(node.as<ast::Identifier>());
  if (binding.where != Binding::Where::Register || binding.object_span != 0) return std::nullopt;
  check_initialized(binding, binding.holder);
  return binding.holder;
}

Register Generator::value(const Node& node) {
  std::optional<Register> reg = variable_register(node);
  return reg ? *reg : value_in(node, new_register());
}

// Gives the register that holds the value: a variable's, or the spare, which is a temporary.
Register Generator::value_in(const Node& node, Register spare, std::string_view name) {
  if (std::optional<Register> reg = variable_register(node)) return *reg;
  if (node.is(Kind::Assign)) return assignment(node.as<ast::Binary>(), spare);
  if (node.is(Kind::Update)) return update(node.as<ast::Unary>(), spare, true);
  into(node, spare, name);
  return spare;
}

// A register whose value survives the code in [start, end).
Register Generator::stable(Register reg, uint32_t start, uint32_t end) {
  if (!may_change(reg, start, end)) return reg;
  Register copy = new_register();
  move(copy, reg);
  return copy;
}

void Generator::effect(const Node& node) {
  if (node.is_constant || is_too_deep(node)) return;
  Temporaries temporaries(*this);
  Label end;
  switch (node.kind) {
    case Kind::Update:
      update(node.as<ast::Unary>(), new_register(), false);
      return;
    case Kind::Sequence:
      for (const Node* item : node.as<ast::List>().items) effect(*item);
      return;
    case Kind::Conditional:
      return if_statement(node.as<ast::Conditional>());
    case Kind::Logical: {
      const auto& chain = node.as<ast::Logical>();
      if (chain.operation == TokenKind::Coalesce) break;
      for (const Node* operand : chain.operands.first(chain.operands.size() - 1)) {
        branch(*operand, chain.operation == TokenKind::Or, end);
      }
      effect(*chain.operands.back());
      return bind(end);
    }
    default:
      break;
  }
  value(node);
}

// Jumps if the truth of the value is `when`, and otherwise falls through.
void Generator::branch(const Node& node, bool when, Label& target) {
  if (is_too_deep(node)) return;
  Temporaries temporaries(*this);
  switch (node.kind) {
    case Kind::True:
    case Kind::False:
    case Kind::Number: {
      bool is_true = node.is(Kind::Number) ? node.as<ast::Number>().value != 0 : node.is(Kind::True);
      if (is_true == when) jump(target);
      return;
    }
    case Kind::Unary:
      if (node.as<ast::Unary>().operation != TokenKind::Not) break;
      return branch(*node.as<ast::Unary>().operand, !when, target);
    case Kind::Logical:
      if (node.as<ast::Logical>().operation == TokenKind::Coalesce) break;
      return branch_on_logical(node.as<ast::Logical>(), when, target);
    case Kind::Binary:
      if (branch_on_comparison(node.as<ast::Binary>(), when, target)) return;
      break;
    case Kind::Sequence: {
      ast::NodeList items = node.as<ast::List>().items;
      for (const Node* item : items.first(items.size() - 1)) effect(*item);
      return branch(*items.back(), when, target);
    }
    default:
      break;
  }
  jump<op::JumpIfTruthy>(target, value(node), when);
}

void Generator::branch_on_logical(const ast::Logical& node, bool when, Label& target) {
  bool decisive = node.operation == TokenKind::Or;
  Label skip;
  for (const Node* operand : node.operands.first(node.operands.size() - 1)) {
    branch(*operand, decisive, decisive == when ? target : skip);
  }
  branch(*node.operands.back(), when, target);
  bind(skip);
}

bool Generator::branch_on_comparison(const ast::Binary& node, bool when, Label& target) {
  TokenKind operation = node.operation;
  if (operation < TokenKind::Equal || operation > TokenKind::GreaterEqual) return false;
  if (operation == TokenKind::NotEqual || operation == TokenKind::StrictNotEqual) {
    operation = operation == TokenKind::NotEqual ? TokenKind::Equal : TokenKind::StrictEqual;
    when = !when;
  }
  if (operation == TokenKind::Equal || operation == TokenKind::StrictEqual) {
    bool is_loose = operation == TokenKind::Equal;
    auto is_nothing = [&](const Node* side) { return (is_loose && side->is(Kind::Null)) || is_undefined(*side); };
    if (const Node* other = is_nothing(node.right) ? node.left : is_nothing(node.left) ? node.right : nullptr) {
      Register tested = value(*other);
      is_loose ? jump<op::JumpIfNullish>(target, tested, when) : jump<op::JumpIfUndefined>(target, tested, when);
      return true;
    }
  }
  Register left = stable(value(*node.left), node.operator_position, node.end);
  Register right = value(*node.right);
  if (operation != TokenKind::StrictEqual) mark(node.operator_position);
  switch (operation) {
#define COMPARISON(name)                               \
  case TokenKind::name:                                \
    jump<op::JumpIf##name>(target, left, right, when); \
    return true;
    COMPARISON(Equal)
    COMPARISON(StrictEqual)
    COMPARISON(Less)
    COMPARISON(LessEqual)
    COMPARISON(Greater)
    COMPARISON(GreaterEqual)
#undef COMPARISON
    default:
      UNREACHABLE();
  }
}

void Generator::operate(TokenKind operation, Register result, Register left, Register right) {
  switch (operation) {
#define OPERATOR(token, name) \
  case TokenKind::token:      \
    return emit<op::name>(result, left, right);
    OPERATOR(Plus, Add)
    OPERATOR(Minus, Subtract)
    OPERATOR(Star, Multiply)
    OPERATOR(Slash, Divide)
    OPERATOR(Percent, Remainder)
    OPERATOR(Power, Power)
    OPERATOR(BitAnd, BitAnd)
    OPERATOR(BitOr, BitOr)
    OPERATOR(BitXor, BitXor)
    OPERATOR(ShiftLeft, ShiftLeft)
    OPERATOR(ShiftRight, ShiftRight)
    OPERATOR(ShiftRightUnsigned, ShiftRightUnsigned)
    OPERATOR(Equal, Equal)
    OPERATOR(StrictEqual, StrictEqual)
    OPERATOR(Less, Less)
    OPERATOR(LessEqual, LessEqual)
    OPERATOR(Greater, Greater)
    OPERATOR(GreaterEqual, GreaterEqual)
    OPERATOR(Instanceof, InstanceOf)
    OPERATOR(In, HasProperty)
#undef OPERATOR
    case TokenKind::NotEqual:
    case TokenKind::StrictNotEqual:
      operate(operation == TokenKind::NotEqual ? TokenKind::Equal : TokenKind::StrictEqual, result, left, right);
      return emit<op::Not>(result, result);
    default:
      UNREACHABLE();
  }
}

// A loop down the left operands, so that `a + b + c + ...` can be any length.
void Generator::binary(const ast::Binary& node, Register result) {
  size_t base = spine_.size();
  const Node* first = &node;
  for (; first->is(Kind::Binary); first = spine_.back()->left) spine_.push_back(&first->as<ast::Binary>());
  Register partial = scratch(result);
  Register left = value_in(*first, partial);
  while (spine_.size() > base) {
    const ast::Binary& step = *spine_.back();
    spine_.pop_back();
    Temporaries temporaries(*this);
    left = stable(left, step.operator_position, step.end);
    Register right = left == partial ? value(*step.right) : value_in(*step.right, partial);
    mark(step.operator_position);
    operate(step.operation, &step == &node ? result : partial, left, right);
    left = partial;
  }
}

// Jumps if the left operand of a logical operator is its result.
void Generator::short_circuit(TokenKind operation, Register value, Label& target) {
  if (operation == TokenKind::Coalesce) return jump<op::JumpIfNullish>(target, value, false);
  jump<op::JumpIfTruthy>(target, value, operation == TokenKind::Or);
}

void Generator::logical(const ast::Logical& node, Register result) {
  Register partial = scratch(result);
  Label end;
  for (const Node* operand : node.operands.first(node.operands.size() - 1)) {
    into(*operand, partial);
    short_circuit(node.operation, partial, end);
  }
  into(*node.operands.back(), partial);
  bind(end);
  move(result, partial);
}

void Generator::conditional(const ast::Conditional& node, Register result) {
  Label end;
  const Node* rest = &node;
  for (; rest->is(Kind::Conditional); rest = rest->as<ast::Conditional>().otherwise) {
    Label otherwise;
    branch(*rest->as<ast::Conditional>().test, false, otherwise);
    into(*rest->as<ast::Conditional>().then, result);
    jump(end);
    bind(otherwise);
  }
  into(*rest, result);
  bind(end);
}

void Generator::unary(const ast::Unary& node, Register result) {
  const Node& operand = *node.operand;
  if (node.operation == TokenKind::Delete) return delete_expression(operand, result);
  if (node.operation == TokenKind::Void) {
    effect(operand);
    return emit<op::LoadUndefined>(result);
  }
  if (node.operation == TokenKind::Not && operand.is(Kind::Number)) {
    return emit<op::LoadBoolean>(result, operand.as<ast::Number>().value == 0);
  }
  Register input = scratch(result);
  if (node.operation != TokenKind::Typeof || !operand.is(Kind::Identifier)) {
    input = value_in(operand, input);
  } else if (std::optional<Register> reg = variable_register(operand)) {
    input = *reg;
  } else {
    identifier(operand.as<ast::Identifier>(), input, true);
  }
  if (node.operation == TokenKind::Typeof) return emit<op::TypeOf>(result, input);
  if (node.operation == TokenKind::Not) return emit<op::Not>(result, input);
  mark(node.start);
  if (node.operation == TokenKind::Minus) return emit<op::Negate>(result, input);
  if (node.operation == TokenKind::Plus) return emit<op::ToNumber>(result, input);
  emit<op::BitNot>(result, input);
}

void Generator::delete_expression(const Node& operand, Register result) {
  Label skipped;
  Label end;
  switch (operand.kind) {
    case Kind::Identifier: {
      Binding binding = resolve(operand.as<ast::Identifier>());
      if (binding.object_span != 0) {
        Register object = find_object(binding);
        Register key = new_register();
        jump<op::JumpIfEmpty>(skipped, object, true);
        emit<op::LoadString>(key, name(binding.name));
        emit<op::Delete>(result, object, key);
        jump(end);
        bind(skipped);
      }
      bool is_global = binding.where == Binding::Where::Global;
      is_global ? emit<op::DeleteGlobal>(result, name(binding.name)) : emit<op::LoadBoolean>(result, false);
      return bind(end);
    }
    case Kind::Member:
    case Kind::Index: {
      Place place = prepare(operand, operand.end);
      if (place.type != Place::Type::Element) emit<op::LoadString>(place.key = new_register(), place.name);
      mark(place.position);
      return emit<op::Delete>(result, place.object, place.key);
    }
    case Kind::SuperMember:
      mark(prepare_super(operand.as<ast::Index>()).position);
      return throw_static(StaticError::DeleteSuper);
    case Kind::OptionalChain: {
      Label* outer = std::exchange(chain_end_, &skipped);
      delete_expression(*operand.as<ast::Wrapper>().operand, result);
      chain_end_ = outer;
      jump(end);
      bind(skipped);
      emit<op::LoadBoolean>(result, true);
      return bind(end);
    }
    default:
      effect(operand);
      return emit<op::LoadBoolean>(result, true);
  }
}

void Generator::read(const Node& node, Register result) { load(prepare(node, node.end, scratch(result)), result); }

void Generator::optional_chain(const Node& node, Register result) {
  Label skipped;
  Label end;
  Label* outer = std::exchange(chain_end_, &skipped);
  into(*node.as<ast::Wrapper>().operand, result);
  chain_end_ = outer;
  jump(end);
  bind(skipped);
  emit<op::LoadUndefined>(result);
  bind(end);
}

}  // namespace retrace::bytecode
