// Arithmetic, and conversions between representations.
#include "jit/x64/emitter.h"
#include "runtime/value.h"

namespace retrace::jit::x64 {

bool Emitter::emit_arithmetic() {
  switch (node_->op) {
    case Op::AddInt32:
    case Op::SubInt32:
      emit_checked_sum();
      break;
    case Op::MulInt32:
      emit_checked_product();
      break;
    case Op::DivInt32:
      emit_quotient();
      break;
    case Op::ModInt32:
      emit_remainder();
      break;
    case Op::AddWrapping:
    case Op::SubWrapping:
    case Op::MulWrapping:
    case Op::And:
    case Op::Or:
    case Op::Xor:
      emit_wrapping();
      break;
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftLogical:
      emit_shift();
      break;
    case Op::AddDouble:
    case Op::SubDouble:
    case Op::MulDouble:
    case Op::DivDouble:
      emit_double_arithmetic();
      break;
    case Op::AbsInt32: {
      Reg32 value = int32(0, r11);
      mov(eax, value);
      neg(eax);
      exit_if(Flag::Overflow);
      cmovs(eax, value);
      mov(result32(), eax);
      break;
    }
    case Op::MinInt32:
    case Op::MaxInt32: {
      load_input(rax, 0);
      Reg32 other = int32(1, r11);
      cmp(eax, other);
      node_->op == Op::MinInt32 ? cmovg(eax, other) : cmovl(eax, other);
      mov(result32(), eax);
      break;
    }
    case Op::LeadingZeros:
      bsr(eax, int32(0, rax));
      mov(result32(), 63);
      cmovnz(result32(), eax);
      xor_(result32(), 31);
      break;
    case Op::NegateDouble:
    case Op::AbsDouble:
      load_input(result_real(), 0);
      movsd(xmm15, literal(node_->op == Op::AbsDouble ? INT64_MAX : uint64_t{1} << 63));
      node_->op == Op::AbsDouble ? andps(result_real(), xmm15) : xorps(result_real(), xmm15);
      break;
    // These three write only part of their destination, so they work in place rather than wait for its old value.
    case Op::SqrtDouble:
      load_input(result_real(), 0);
      sqrtsd(result_real(), result_real());
      break;
    case Op::RoundDouble: {
      constexpr uint8_t kModes[]{9, 10, 11};
      load_input(result_real(), 0);
      roundsd(result_real(), result_real(), kModes[node_->immediate]);
      break;
    }
    case Op::RoundToFloat:
      load_input(result_real(), 0);
      cvtsd2ss(result_real(), result_real());
      cvtss2sd(result_real(), result_real());
      break;
    default:
      return false;
  }
  return true;
}

void Emitter::emit_wrapping() {
  Op op = node_->op;
  bool overwrites_right = input(1) == placement_->result && input(0) != placement_->result;
  size_t first = overwrites_right && op != Op::SubWrapping ? 1 : 0;
  Reg32 target = overwrites_right && first == 0 ? eax : result32();
  if (op == Op::AddWrapping && input(0).is_register() && input(1).is_constant()) {
    return lea(target, ptr[gpr(0, rax) + input(1).node->int32()]);
  }
  load_input(target, first);
  if (op == Op::MulWrapping) return imul(target, int32(1 - first, r11));
  with_int32(1 - first, [&](const auto& operand) {
    switch (op) {
      case Op::AddWrapping:
        return add(target, operand);
      case Op::SubWrapping:
        return sub(target, operand);
      case Op::And:
        return and_(target, operand);
      case Op::Or:
        return or_(target, operand);
      default:
        return xor_(target, operand);
    }
  });
  if (target != result32()) mov(result32(), target);
}

void Emitter::emit_checked_sum() {
  bool is_addition = node_->op == Op::AddInt32;
  auto apply = [this](const Reg32& target, bool adds) {
    with_int32(1, [&](const auto& operand) { adds ? add(target, operand) : sub(target, operand); });
  };
  if (input(0) == placement_->result && input(0) != input(1)) {
    // In place. The exit wants the old value, so it is put back first.
    apply(result32(), is_addition);
    bind(slow_path(Flag::Overflow, [=, this](Target) {
      apply(result32(), !is_addition);
      exit_if(Flag::Always);
    }));
    return;
  }
  load_input(rax, 0);
  apply(eax, is_addition);
  exit_if(Flag::Overflow);
  mov(result32(), eax);
}

void Emitter::emit_checked_product() {
  if (input(1).is_constant()) {
    imul(eax, int32(0, rax), input(1).node->int32());
  } else {
    load_input(rax, 0);
    imul(eax, int32(1, r11));
  }
  exit_if(Flag::Overflow);
  if (!input(1).is_constant() || input(1).node->int32() <= 0) {
    // Zero is -0 if either factor is negative.
    test(eax, eax);
    bind(slow_path(Flag::Equal, [this](Target) {
      load_input(r11, 0);
      with_int32(1, [&](const auto& operand) { or_(r11d, operand); });
      exit_if(Flag::Sign);
    }));
  }
  mov(result32(), eax);
}

// Leaves the quotient in eax and the remainder in r11d. Exits unless the divisor is positive.
void Emitter::emit_signed_division() {
  load_input(r11, 1);
  test(r11d, r11d);
  exit_if(Flag::LessEqual);
  load_input(rax, 0);
  movq(xmm15, rdx);
  cdq();
  idiv(r11d);
  mov(r11d, edx);
  movq(rdx, xmm15);
}

void Emitter::emit_quotient() {
  emit_signed_division();
  test(r11d, r11d);
  exit_if(Flag::NotEqual);
  mov(result32(), eax);
}

void Emitter::emit_remainder() {
  auto divide = [this](Target) {
    emit_signed_division();
    mov(eax, r11d);
    test(eax, eax);
    ShortJump not_zero = skip(Flag::NotEqual);
    Reg32 dividend = int32(0, r11);
    test(dividend, dividend);
    exit_if(Flag::Sign);
    land(not_zero);
  };
  if (!input(1).is_constant() || input(1).node->int32() <= 0) {
    divide({});
    return mov(result32(), eax);
  }

  auto divisor = static_cast<uint32_t>(input(1).node->int32());
  load_input(rax, 0);
  test(eax, eax);
  Target done = slow_path(Flag::Sign, divide);
  if (std::has_single_bit(divisor)) {
    and_(eax, divisor - 1);
  } else {
    // Multiplying by the rounded-up reciprocal gives the exact quotient of any 31-bit dividend.
    int shift = 31 + static_cast<int>(std::bit_width(divisor));
    mov(r11d, static_cast<uint32_t>((uint64_t{1} << shift) / divisor + 1));
    imul(r11, rax);
    shr(r11, shift);
    imul(r11d, r11d, static_cast<int>(divisor));
    sub(eax, r11d);
  }
  bind(done);
  mov(result32(), eax);
}

void Emitter::emit_shift() {
  auto shift = [&](const Reg32& target, const auto& count) {
    node_->op == Op::ShiftLeft    ? shl(target, count)
    : node_->op == Op::ShiftRight ? sar(target, count)
                                  : shr(target, count);
  };
  if (input(1).is_constant()) {
    load_input(result(), 0);
    return shift(result32(), input(1).node->int32() & 31);
  }
  load_input(rax, 0);
  mov(r11, rcx);
  load_input(rcx, 1);
  shift(eax, cl);
  mov(rcx, r11);
  mov(result32(), eax);
}

void Emitter::emit_double_arithmetic() {
  Op op = node_->op;
  bool overwrites_right = input(1) == placement_->result && input(0) != placement_->result;
  size_t first = overwrites_right && (op == Op::AddDouble || op == Op::MulDouble) ? 1 : 0;
  Xmm target = overwrites_right && first == 0 ? xmm15 : result_real();
  load_input(target, first);
  with_real(1 - first, [&](const Xbyak::Operand& operand) {
    switch (op) {
      case Op::AddDouble:
        return addsd(target, operand);
      case Op::SubDouble:
        return subsd(target, operand);
      case Op::MulDouble:
        return mulsd(target, operand);
      default:
        return divsd(target, operand);
    }
  });
  move(placement_->result, location_of(target));
}

bool Emitter::emit_conversion() {
  switch (node_->op) {
    case Op::DoubleToInt32:
      emit_double_to_int32();
      break;
    case Op::UnboxNumber:
      emit_unbox_number();
      break;
    case Op::TruncateNumber:
      emit_truncate_number();
      break;
    case Op::TruncateDouble:
      emit_truncation(real(0));
      mov(result32(), eax);
      break;
    case Op::Int32ToDouble:
      xorps(result_real(), result_real());
      cvtsi2sd(result_real(), int32(0, rax));
      break;
    case Op::Uint32ToDouble:
      xorps(result_real(), result_real());
      cvtsi2sd(result_real(), gpr(0, rax));
      break;
    case Op::LowHalf:
    case Op::BoolToInt32:
    case Op::UnboxInt32:
      mov(result32(), int32(0, rax));
      break;
    case Op::BoxInt32:
      lea(result(), ptr[gpr(0, rax) + r15]);
      break;
    case Op::BoxBool:
      lea(result32(), ptr[gpr(0, rax) + Value::kFalse]);
      break;
    case Op::BoxNumber: {
      emit_int32_test();
      cvttsd2si(eax, xmm15);
      lea(result(), ptr[rax + r15]);
      ShortJump is_int32 = skip(Flag::Equal);
      sub(r11, r15);
      mov(result(), r11);
      land(is_int32);
      break;
    }
    case Op::BoxDouble:
      load_input(result(), 0);
      sub(result(), r15);
      break;
    default:
      return false;
  }
  return true;
}

// Leaves the double's bits in r11. The round trip must give the same, which also refuses NaN and -0.
void Emitter::emit_int32_test() {
  load_input(r11, 0);
  cvttsd2si(eax, real(0));
  xorps(xmm15, xmm15);
  cvtsi2sd(xmm15, eax);
  movq(rax, xmm15);
  cmp(rax, r11);
}

void Emitter::emit_double_to_int32() {
  emit_int32_test();
  exit_if(Flag::NotEqual);
  cvttsd2si(result32(), real(0));
}

// Into eax.
void Emitter::emit_truncation(const Xmm& value) {
  cvttsd2si(rax, value);
  cmp(rax, 1);  // Overflows only for the pattern that means "out of range".
  bind(slow_path(Flag::Overflow, [=, this](Target) {
    movq(rax, value);
    call_preserving(FixedSlot::TruncateDouble, rax, rax);
  }));
}

void Emitter::emit_unbox_number() {
  Reg64 value = gpr(0, r11);
  std::optional<Target> after_int32, after_oddball;
  if ((node_->input_types & types::kInt32) != 0) {
    cmp(value, r15);
    after_int32 = slow_path(Flag::AboveEqual, [=, this](Target) {
      xorps(result_real(), result_real());
      cvtsi2sd(result_real(), value.cvt32());
    });
  }
  if ((node_->input_types & types::kOddball) != 0) {
    test(value, r15);
    after_oddball = slow_path(Flag::Equal, [=, this](Target resume) {
      movsd(result_real(), literal(Value::kCanonicalNan));
      cmp(value, Value::kUndefined);
      jump(Flag::Equal, resume);
      mov(eax, value.cvt32());
      and_(eax, 1);  // Only `true` is odd.
      cvtsi2sd(result_real(), eax);
    });
  }
  lea(rax, ptr[value + r15]);
  movq(result_real(), rax);
  if (after_int32) bind(*after_int32);
  if (after_oddball) bind(*after_oddball);
}

void Emitter::emit_truncate_number() {
  load_input(rax, 0);
  cmp(rax, r15);
  bind(slow_path(Flag::Below, [this](Target resume) {
    test(rax, r15);
    ShortJump is_double = skip(Flag::NotEqual);
    and_(eax, 1);  // Only `true` is odd.
    jump(Flag::Always, resume);
    land(is_double);
    add(rax, r15);
    movq(xmm15, rax);
    emit_truncation(xmm15);
  }));
  mov(result32(), eax);
}

}  // namespace retrace::jit::x64
