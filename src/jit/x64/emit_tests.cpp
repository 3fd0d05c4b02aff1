// Tests, whether a guard, a branch or a boolean wants them.
#include "jit/x64/emitter.h"
#include "runtime/vm.h"

namespace retrace::jit::x64 {

namespace {

constexpr Flag kInt32Flags[]{Flag::Equal,        Flag::Less,  Flag::LessEqual, Flag::Greater,
                             Flag::GreaterEqual, Flag::Below, Flag::BelowEqual};

bool is_double_equality(const Node* test) {
  return test->op == Op::CompareDouble && static_cast<Condition>(test->immediate) == Condition::Equal;
}

// Such a test is a few jumps, and has no one flag for an answer.
bool is_branchy(const Node* test) {
  return test->op == Op::IsTruthy || test->op == Op::IsObjectOfType || test->op == Op::StringsEqual ||
         test->op == Op::StrictlyEqual;
}

}  // namespace

bool Emitter::emit_test_or_guard() {
  switch (node_->op) {
    case Op::Guard:
      jump_on_test(placement_->test, node_->immediate == 0, exit_target());
      break;
    case Op::GuardValid:
      cmp(byte[table_slot(FixedSlot::Valid)], 0);
      exit_if(Flag::Equal);
      break;
    case Op::Poll:
      cmp(byte[r14 + offsetof(Vm, interrupt)], 0);
      exit_if(Flag::NotEqual);
      break;
    case Op::GuardStack:
      cmp(rsp, qword[r14 + offsetof(Vm, stack_limit) + offsetof(StackLimit, address)]);
      exit_if(Flag::Below);
      break;
    case Op::CountDown:
      sub(dword[address(0, rax)], 1);
      exit_if(Flag::LessEqual);
      break;
    case Op::Not:
      load_input(result(), 0);
      xor_(result32(), 1);
      break;
    case Op::GuardUnwatched:
      test(byte[gpr(0, rax) + offsetof(Cell, flags)], Scope::kWatched);
      bind(slow_path(Flag::NotEqual, [this](Target) {
        cmp(byte[gpr(1, rax)], 0);
        exit_if(Flag::Equal);
      }));
      break;
    default:
      if (!node_->has(kTest)) return false;
      emit_test_result();
  }
  return true;
}

// Sets the flags, and gives the one that means true.
Flag Emitter::emit_comparison(const Node* test) {
  auto condition = static_cast<Condition>(test->immediate);
  switch (test->op) {
    case Op::CompareInt32: {
      Reg32 left = int32(0, rax);
      with_int32(1, [&](const auto& right) { cmp(left, right); });
      return kInt32Flags[static_cast<size_t>(condition)];
    }
    case Op::CompareDouble: {
      // "Above" is false for NaN, so "less" is asked the other way round.
      size_t first = condition == Condition::Less || condition == Condition::LessEqual ? 1 : 0;
      Xmm left = real(first);
      with_real(1 - first, [&](const Xbyak::Operand& right) { ucomisd(left, right); });
      if (condition == Condition::Equal) return Flag::Equal;
      return condition == Condition::Less || condition == Condition::Greater ? Flag::Above : Flag::AboveEqual;
    }
    case Op::SameWord: {
      const Node* right = input(1).node;
      if (right != nullptr && right->op == Op::Link) {
        cmp(gpr(0, rax), qword[table_slot(static_cast<size_t>(right->immediate))]);
      } else if (input(1).is_constant() && right->immediate == right->int32()) {
        cmp(gpr(0, rax), static_cast<uint32_t>(right->int32()));
      } else {
        cmp(gpr(0, rax), gpr(1, r11));
      }
      return Flag::Equal;
    }
    case Op::HasKind:
      cmp(byte[gpr(0, rax) + offsetof(Cell, kind)], static_cast<uint32_t>(test->immediate));
      return Flag::Equal;
    case Op::IsTrue: {
      Reg32 value = int32(0, rax);
      CodeGenerator::test(value, value);
      return Flag::NotEqual;
    }
    default:
      UNREACHABLE();
  }
}

void Emitter::jump_on_test(const Node* test, bool outcome, Target target) {
  if (test->op == Op::HasType) {
    auto wanted = static_cast<TypeSet>(test->immediate);
    return jump_unless_type(gpr(0, r11), outcome ? ~wanted : wanted, test->input_types, target);
  }
  if (test->op == Op::IsLinked || test->op == Op::CanBind) return jump_on_link(test, outcome, target);
  if (is_branchy(test)) {
    Target other = make_target();
    Target if_true = outcome ? target : other, if_false = outcome ? other : target;
    Flag last = test->op == Op::IsTruthy         ? emit_truthiness(test, if_true, if_false)
                : test->op == Op::IsObjectOfType ? emit_object_type_test(test, if_true, if_false)
                                                 : emit_equality(test, if_true, if_false);
    jump(outcome ? last : !last, target);
    return bind(other);
  }
  Flag flag = emit_comparison(test);
  if (!is_double_equality(test)) return jump(outcome ? flag : !flag, target);
  if (outcome) {
    ShortJump unordered = skip(Flag::Parity);
    jump(Flag::Equal, target);
    land(unordered);
  } else {
    jump(Flag::Parity, target);
    jump(Flag::NotEqual, target);
  }
}

// A test that fails gives the linker its chance, and is then made again. So a link that is bound costs nothing extra.
void Emitter::jump_on_link(const Node* test, bool outcome, Target target) {
  bool is_demanded = test->op == Op::CanBind;
  auto link = static_cast<size_t>(test->inputs[is_demanded ? 0 : 1]->immediate);
  auto compare = [=, this] {
    if (is_demanded) return cmp(qword[table_slot(link)], static_cast<uint32_t>(kAbandonedLink)), Flag::Below;
    test->inputs[0]->rep == Rep::Int32 ? cmp(int32(0, rax), dword[table_slot(link)])
                                       : cmp(gpr(0, rax), qword[table_slot(link)]);
    return Flag::Equal;
  };
  auto bind_and_retry = [=, this](Target) {
    if (!binder_) binder_ = make_target();
    push(is_demanded ? rax : gpr(0, rax));
    push(static_cast<uint32_t>(link));
    call_local(*binder_);
    Flag holds = compare();
    jump(outcome ? holds : !holds, target);
  };
  Flag holds = compare();
  if (node_->op == Op::Guard) return bind(slow_path(!holds, bind_and_retry));

  // A branch fails often, so it asks in line whether there is anything to bind.
  Target passed = outcome ? target : make_target();
  jump(holds, passed);
  cmp(qword[table_slot(link)], static_cast<uint32_t>(kUnboundLink));
  Target retried = slow_path(Flag::Equal, bind_and_retry);
  if (!outcome) {
    jump(Flag::Always, target);
    bind(passed);
  }
  bind(retried);
}

// Peels off one group of types after another, each with a compare and a jump, until what is left is all wanted or all
// not.
void Emitter::jump_unless_type(const Reg64& value, TypeSet wanted, TypeSet possible, Target target) {
  using namespace types;
  Target passed = make_target();
  auto is_decided = [&](TypeSet set) { return (set & possible & wanted) == 0 || is_within(set & possible, wanted); };
  auto peel = [&](TypeSet group, auto&& compare) {
    if (is_decided(kAny) || (group & possible) == 0 || !is_decided(group)) return;
    bool is_wanted = (group & possible & wanted) != 0;
    Flag in_group = compare();
    possible &= ~group;
    if (is_wanted && (possible & wanted) == 0) {
      jump(!in_group, target);
      possible = 0;
    } else {
      jump(in_group, is_wanted ? passed : target);
    }
  };
  auto equals = [&](uint64_t bits) {
    return [&, bits] { return cmp(value, static_cast<uint32_t>(bits)), Flag::Equal; };
  };
  auto equals_ignoring = [&](uint64_t bits, uint64_t ignored) {
    return [&, bits, ignored] {
      mov(rax, value);
      and_(rax, static_cast<uint32_t>(~ignored));
      cmp(rax, static_cast<uint32_t>(bits));
      return Flag::Equal;
    };
  };
  auto has_kind = [&](CellKind kind, Flag flag) {
    return [&, kind, flag] { return cmp(byte[value + offsetof(Cell, kind)], static_cast<uint32_t>(kind)), flag; };
  };
  auto peel_not_cells = [&] {
    peel(kNumber | kOddball, [&] { return lea(rax, ptr[r15 + Value::kOtherTag]), test(value, rax), Flag::NotEqual; });
  };

  // Whatever is like the cells is left to go with them, so only the odd ones out cost a test.
  bool cells_differ = !is_decided(kCell);
  bool wants_rest = (possible & kCell) != 0 ? !cells_differ && (wanted & possible & kCell) != 0 : false;
  auto peel_if_odd = [&](TypeSet group, auto&& compare) {
    if (((group & possible & wanted) != 0) != wants_rest) peel(group, compare);
  };
  if (cells_differ || wants_rest) {
    if (cells_differ || (possible & wanted & (kNumber | kOddball)) == 0) peel_not_cells();
  }
  peel_if_odd(kNumber, [&] { return test(value, r15), Flag::NotEqual; });
  if (!is_decided(kNumber)) {
    peel(kInt32, [&] { return cmp(value, r15), Flag::AboveEqual; });
    peel_if_odd(kDouble, [&] { return test(value, r15), Flag::NotEqual; });
  }
  peel_if_odd(kBoolean, equals_ignoring(Value::kFalse, 1));
  peel_if_odd(kNullish, equals_ignoring(Value::kNull, Value::kUndefinedBit));
  peel_if_odd(kUndefined, equals(Value::kUndefined));
  peel_if_odd(kNull, equals(Value::kNull));
  auto is_empty = [&] { return test(value, value), Flag::Equal; };
  if (cells_differ) {
    peel_not_cells();
    peel(kEmpty, is_empty);
    wants_rest = (wanted & kInternal) != 0;
    peel_if_odd(kObject, has_kind(CellKind::Object, Flag::AboveEqual));
    peel_if_odd(kString, has_kind(CellKind::String, Flag::Equal));
    peel_if_odd(kSymbol, has_kind(CellKind::Symbol, Flag::Equal));
    peel_if_odd(kBigInt, has_kind(CellKind::BigInt, Flag::Equal));
  } else {
    peel_if_odd(kEmpty, is_empty);
  }
  ASSERT(is_decided(kAny));
  if (possible != 0 && (possible & wanted) == 0) jump(Flag::Always, target);
  bind(passed);
}

void Emitter::emit_test_result() {
  if (node_->op == Op::HasType || is_double_equality(node_) || is_branchy(node_)) {
    Target failed = make_target();
    jump_on_test(node_, false, failed);
    mov(result32(), 1);
    ShortJump done = skip(Flag::Always);
    bind(failed);
    xor_(result32(), result32());
    return land(done);
  }
  Flag flag = emit_comparison(node_);
  for (int code : {0x0f, 0x90 | static_cast<int>(flag), 0xc0}) db(code);  // setcc al
  movzx(result32(), al);
}

// May use rax. The value is not Empty.
void Emitter::jump_unless_cell(const Reg64& value, TypeSet possible, Target target) {
  jump_unless_type(value, types::kCell | types::kEmpty, possible, target);
}

Flag Emitter::emit_truthiness(const Node* test, Target if_true, Target if_false) {
  Reg64 value = gpr(0, r11);
  cmp(value, Value::kTrue);
  jump(Flag::Equal, if_true);
  cmp(value, Value::kUndefined);
  jump(Flag::BelowEqual, if_false);
  Target rare = make_target();
  if ((test->input_types & types::kNumber) != 0) {
    cmp(value, r15);
    jump(Flag::Above, if_true);
    jump(Flag::Equal, if_false);
    CodeGenerator::test(value, r15);
    jump(Flag::NotEqual, rare);
  }
  cmp(byte[value + offsetof(Cell, kind)], static_cast<uint32_t>(CellKind::Object));
  jump(Flag::AboveEqual, if_true);
  cmp(byte[value + offsetof(Cell, kind)], static_cast<uint32_t>(CellKind::String));
  jump(Flag::NotEqual, rare);
  cmp(dword[value + offsetof(String, length_)], 0);
  bind(rare_path(rare, [=, this](Target) {
    call_preserving(FixedSlot::IsTruthy, value, value);
    cmp(eax, 0);
  }));
  return Flag::NotEqual;
}

Flag Emitter::emit_object_type_test(const Node* test, Target if_true, Target if_false) {
  bool wants_function = test->immediate != 0;
  Reg64 value = gpr(0, r11);
  if (!wants_function) {
    cmp(value, Value::kNull);
    jump(Flag::Equal, if_true);
  }
  jump_unless_type(value, types::kObject, test->input_types, if_false);
  CodeGenerator::test(byte[value + offsetof(Cell, flags)], Object::kCallable);
  return wants_function ? Flag::NotEqual : Flag::Equal;
}

// Of different words, only numbers, BigInts, and strings of one length that are not both atoms need a closer look.
Flag Emitter::emit_equality(const Node* test, Target if_true, Target if_false) {
  auto left = [this] { return gpr(0, r11); };
  auto right = [this] { return gpr(1, rax); };
  Target closer = make_target();
  if (test->op == Op::StrictlyEqual) {
    Target numbers = make_target();
    move(location_of(rax), input(1));
    or_(rax, left());
    CodeGenerator::test(rax, r15);
    jump(Flag::NotEqual, numbers);
    slow_paths_.push_back({node_, numbers, closer, [=, this](Target) {
                             CodeGenerator::test(left(), r15);
                             jump(Flag::Equal, if_false);
                             move(location_of(rax), input(1));
                             CodeGenerator::test(rax, r15);
                             jump(Flag::Equal, if_false);
                             and_(rax, left());
                             cmp(rax, r15);
                             jump(Flag::Below, closer);
                             cmp(left(), right());
                             jump(Flag::Equal, if_true);
                             jump(Flag::Always, if_false);
                           }});
  }
  cmp(left(), right());
  jump(Flag::Equal, if_true);
  if (test->op == Op::StrictlyEqual) {
    move(location_of(rax), input(1));
    or_(rax, left());
    CodeGenerator::test(al, Value::kOtherTag);
    jump(Flag::NotEqual, if_false);
    movzx(eax, byte[right() + offsetof(Cell, kind)]);
    cmp(al, static_cast<uint32_t>(CellKind::BigInt));
    jump(Flag::Above, if_false);
    cmp(al, byte[left() + offsetof(Cell, kind)]);
    jump(Flag::NotEqual, if_false);
    cmp(al, static_cast<uint32_t>(CellKind::String));
    jump(Flag::NotEqual, closer);
  }
  mov(eax, dword[right() + offsetof(String, length_)]);
  cmp(eax, dword[left() + offsetof(String, length_)]);
  jump(Flag::NotEqual, if_false);
  movzx(eax, byte[right() + offsetof(Cell, flags)]);
  and_(al, byte[left() + offsetof(Cell, flags)]);
  CodeGenerator::test(al, String::kAtom);
  jump(Flag::Equal, closer);
  bind(rare_path(closer, [=, this](Target) {
    call_preserving(FixedSlot::StrictlyEqual, left(), right());
    cmp(eax, 1);
  }));
  return Flag::Equal;
}

}  // namespace retrace::jit::x64
