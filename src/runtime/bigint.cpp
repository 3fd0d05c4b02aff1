// Numbers of one limb are computed in 128 bits. Larger ones go to GMP's mpn functions, which work on the cells' own
// limbs; the few operations that mpn lacks go through mpz, and their result is copied.
#include "runtime/bigint.h"

#include <gmp.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>

#include "runtime/characters.h"
#include "runtime/conversions.h"
#include "runtime/number_parsing.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

using Limb = mp_limb_t;
using Wide = __int128_t;
using UnsignedWide = __uint128_t;

constexpr int kLimbBits = 64;
constexpr mp_size_t kMaxLimbs = BigInt::kMaxBits / kLimbBits;
static_assert(GMP_NUMB_BITS == kLimbBits);

Limb* limbs(BigInt* number) { return reinterpret_cast<Limb*>(number + 1); }
const Limb* limbs(const BigInt* number) { return reinterpret_cast<const Limb*>(number + 1); }
mp_size_t size_of(const BigInt* number) { return std::abs(number->signed_size); }
bool is_negative(const BigInt* number) { return number->signed_size < 0; }
Limb lowest_limb(const BigInt* number) { return number->is_zero() ? 0 : limbs(number)[0]; }
Wide small_value(const BigInt* number) { return Wide{lowest_limb(number)} * number->signed_size; }
BigInt* unchanged(const BigInt* number) { return const_cast<BigInt*>(number); }

uint64_t bit_length(const BigInt* number) {
  mp_size_t size = size_of(number);
  return size == 0 ? 0 : size * kLimbBits - std::countl_zero(limbs(number)[size - 1]);
}

Thrown too_big(Vm& vm) { return vm.range_error("Maximum BigInt size exceeded"); }

BigInt* allocate(Vm& vm, mp_size_t size) { return make_cell<BigInt>(vm, size * sizeof(Limb)); }

// Drops leading zero limbs.
BigInt* finish(BigInt* number, mp_size_t size, bool negative) {
  while (size > 0 && limbs(number)[size - 1] == 0) --size;
  number->signed_size = negative ? -size : size;
  return number;
}

Result<BigInt*> within_limit(Vm& vm, BigInt* number) {
  if (size_of(number) > kMaxLimbs) return too_big(vm);
  return number;
}

BigInt* from_magnitude(Vm& vm, UnsignedWide magnitude, bool negative) {
  BigInt* result = allocate(vm, 2);
  limbs(result)[0] = static_cast<Limb>(magnitude);
  limbs(result)[1] = static_cast<Limb>(magnitude >> kLimbBits);
  return finish(result, 2, negative);
}

BigInt* from_wide(Vm& vm, Wide value) { return from_magnitude(vm, value < 0 ? -value : value, value < 0); }

BigInt* from_limbs(Vm& vm, const Limb* source, mp_size_t size, bool negative) {
  BigInt* result = allocate(vm, size);
  std::copy_n(source, size, limbs(result));
  return finish(result, size, negative);
}

// A BigInt as mpz reads it, without a copy.
class MpzView {
 public:
  explicit MpzView(const BigInt* number) { mpz_roinit_n(value_, limbs(number), number->signed_size); }
  operator mpz_srcptr() const { return value_; }

 private:
  mpz_t value_;
};

template <typename Operation>
BigInt* compute_with_mpz(Vm& vm, Operation operation) {
  mpz_t value;
  mpz_init(value);
  operation(value);
  BigInt* result = from_limbs(vm, mpz_limbs_read(value), static_cast<mp_size_t>(mpz_size(value)), mpz_sgn(value) < 0);
  mpz_clear(value);
  return result;
}

int compare_magnitudes(const BigInt* left, const BigInt* right) {
  if (size_of(left) != size_of(right)) return size_of(left) < size_of(right) ? -1 : 1;
  return mpn_cmp(limbs(left), limbs(right), size_of(left));
}

Ordering ordering_of(int sign) { return sign < 0 ? Ordering::Less : sign > 0 ? Ordering::Greater : Ordering::Equal; }

BigInt* add(Vm& vm, const BigInt* left, const BigInt* right, bool right_negative) {
  bool negative = is_negative(left);
  bool same_sign = negative == right_negative;
  if (compare_magnitudes(left, right) < 0) {
    std::swap(left, right);
    negative = right_negative;
  }
  mp_size_t size = size_of(left);
  BigInt* result = allocate(vm, size + 1);
  if (same_sign) {
    limbs(result)[size] = mpn_add(limbs(result), limbs(left), size, limbs(right), size_of(right));
  } else {
    mpn_sub(limbs(result), limbs(left), size, limbs(right), size_of(right));
  }
  return finish(result, size + 1, negative);
}

Result<BigInt*> multiply(Vm& vm, const BigInt* left, const BigInt* right) {
  if (size_of(left) < size_of(right)) std::swap(left, right);
  if (right->is_zero()) return unchanged(right);
  mp_size_t size = size_of(left) + size_of(right);
  if (size > kMaxLimbs + 1) return too_big(vm);
  BigInt* result = allocate(vm, size);
  if (size_of(right) == 1) {
    limbs(result)[size - 1] = mpn_mul_1(limbs(result), limbs(left), size - 1, limbs(right)[0]);
  } else if (left == right) {
    mpn_sqr(limbs(result), limbs(left), size_of(left));
  } else {
    mpn_mul(limbs(result), limbs(left), size_of(left), limbs(right), size_of(right));
  }
  return within_limit(vm, finish(result, size, is_negative(left) != is_negative(right)));
}

Result<BigInt*> divide(Vm& vm, const BigInt* left, const BigInt* right, bool wants_remainder) {
  if (right->is_zero()) return vm.range_error("Division by zero");
  mp_size_t left_size = size_of(left), right_size = size_of(right);
  if (left_size < right_size) return wants_remainder ? unchanged(left) : allocate(vm, 0);
  bool negative = wants_remainder ? is_negative(left) : is_negative(left) != is_negative(right);
  if (right_size == 1) {
    Limb low = limbs(left)[0], divisor = limbs(right)[0];
    if (left_size == 1) return from_magnitude(vm, wants_remainder ? low % divisor : low / divisor, negative);
    if (wants_remainder) return from_magnitude(vm, mpn_mod_1(limbs(left), left_size, divisor), negative);
  }
  mp_size_t quotient_size = left_size - right_size + 1;
  BigInt* quotient = allocate(vm, quotient_size);
  BigInt* remainder = allocate(vm, right_size);
  mpn_tdiv_qr(limbs(quotient), limbs(remainder), 0, limbs(left), left_size, limbs(right), right_size);
  return wants_remainder ? finish(remainder, right_size, negative) : finish(quotient, quotient_size, negative);
}

Result<BigInt*> power(Vm& vm, const BigInt* base, const BigInt* exponent) {
  if (is_negative(exponent)) return vm.range_error("Exponent must be non-negative");
  if (exponent->is_zero()) return from_wide(vm, 1);
  Limb count = lowest_limb(exponent);
  if (bit_length(base) <= 1) return from_magnitude(vm, lowest_limb(base), is_negative(base) && count % 2 == 1);
  long scale = 0;
  double fraction = std::abs(mpz_get_d_2exp(&scale, MpzView(base)));
  double bits = (static_cast<double>(scale) + std::log2(fraction)) * exponent->to_double();
  if (bits > BigInt::kMaxBits) return too_big(vm);
  return within_limit(vm, compute_with_mpz(vm, [&](mpz_ptr result) { mpz_pow_ui(result, MpzView(base), count); }));
}

BigInt* combine_bits(Vm& vm, BigIntOperator op, const BigInt* left, const BigInt* right) {
  if (is_negative(left) || is_negative(right)) {
    auto* function = op == BigIntOperator::BitAnd ? mpz_and : op == BigIntOperator::BitOr ? mpz_ior : mpz_xor;
    return compute_with_mpz(vm, [&](mpz_ptr result) { function(result, MpzView(left), MpzView(right)); });
  }
  if (size_of(left) < size_of(right)) std::swap(left, right);
  mp_size_t common = size_of(right);
  if (common == 0) return unchanged(op == BigIntOperator::BitAnd ? right : left);
  mp_size_t size = op == BigIntOperator::BitAnd ? common : size_of(left);
  BigInt* result = allocate(vm, size);
  auto* function = op == BigIntOperator::BitAnd ? mpn_and_n : op == BigIntOperator::BitOr ? mpn_ior_n : mpn_xor_n;
  function(limbs(result), limbs(left), limbs(right), common);
  std::copy(limbs(left) + common, limbs(left) + size, limbs(result) + common);
  return finish(result, size, false);
}

Result<BigInt*> shift_left(Vm& vm, const BigInt* number, uint64_t distance) {
  if (number->is_zero()) return unchanged(number);
  if (distance > BigInt::kMaxBits - bit_length(number)) return too_big(vm);
  auto whole = static_cast<mp_size_t>(distance / kLimbBits);
  mp_size_t size = size_of(number);
  BigInt* result = allocate(vm, whole + size + 1);
  if (distance % kLimbBits == 0) {
    std::copy_n(limbs(number), size, limbs(result) + whole);
  } else {
    limbs(result)[whole + size] = mpn_lshift(limbs(result) + whole, limbs(number), size, distance % kLimbBits);
  }
  return finish(result, whole + size + 1, is_negative(number));
}

// Rounds toward minus infinity.
BigInt* shift_right(Vm& vm, const BigInt* number, uint64_t distance) {
  if (distance >= bit_length(number)) return from_wide(vm, is_negative(number) ? -1 : 0);
  auto whole = static_cast<mp_size_t>(distance / kLimbBits);
  mp_size_t size = size_of(number) - whole;
  BigInt* result = allocate(vm, size + 1);
  if (distance % kLimbBits == 0) {
    std::copy_n(limbs(number) + whole, size, limbs(result));
  } else {
    mpn_rshift(limbs(result), limbs(number) + whole, size, distance % kLimbBits);
  }
  if (is_negative(number) && mpn_scan1(limbs(number), 0) < distance)
    mpn_add_1(limbs(result), limbs(result), size + 1, 1);
  return finish(result, size + 1, is_negative(number));
}

Result<BigInt*> shift(Vm& vm, const BigInt* number, const BigInt* amount, bool leftward) {
  uint64_t distance = size_of(amount) > 1 ? UINT64_MAX : lowest_limb(amount);
  if (leftward == is_negative(amount)) return shift_right(vm, number, distance);
  return shift_left(vm, number, distance);
}

// For operands of at most one limb. Null if the operation is left to the general code.
BigInt* apply_to_small(Vm& vm, BigIntOperator op, const BigInt* left, const BigInt* right) {
  switch (op) {
    case BigIntOperator::Add:
      return from_wide(vm, small_value(left) + small_value(right));
    case BigIntOperator::Subtract:
      return from_wide(vm, small_value(left) - small_value(right));
    case BigIntOperator::Multiply:
      return from_magnitude(vm, UnsignedWide{lowest_limb(left)} * lowest_limb(right),
                            is_negative(left) != is_negative(right));
    case BigIntOperator::BitAnd:
      return from_wide(vm, small_value(left) & small_value(right));
    case BigIntOperator::BitOr:
      return from_wide(vm, small_value(left) | small_value(right));
    case BigIntOperator::BitXor:
      return from_wide(vm, small_value(left) ^ small_value(right));
    default:
      return nullptr;
  }
}

int radix_of_prefix(StringView text) {
  if (text.length() < 3 || text[0] != '0') return 10;
  int letter = text[1] | 0x20;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

}  // namespace

BigInt* BigInt::from_int64(Vm& vm, int64_t value) { return from_wide(vm, value); }

BigInt* BigInt::from_uint64(Vm& vm, uint64_t value) { return from_magnitude(vm, value, false); }

BigInt* BigInt::from_double(Vm& vm, double integer) {
  if (std::abs(integer) < 0x1p63) return from_int64(vm, static_cast<int64_t>(integer));
  return compute_with_mpz(vm, [&](mpz_ptr result) { mpz_set_d(result, integer); });
}

// https://tc39.es/ecma262/#sec-stringtobigint
Result<BigInt*> BigInt::parse(Vm& vm, StringView text) {
  constexpr BigInt* kMalformed = nullptr;
  text = trim_end(trim_start(text));
  uint32_t start = 0, end = text.length();
  int radix = radix_of_prefix(text);
  bool negative = false;
  if (radix != 10) {
    start += 2;
  } else if (end - start > 1 && (text[start] == '-' || text[start] == '+')) {
    negative = text[start++] == '-';
  }
  while (start < end && text[start] == '0') ++start;

  std::string digits(end - start, 0);
  for (uint32_t index = start; index < end; ++index) {
    int digit = digit_value(text[index]);
    if (digit >= radix) return kMalformed;
    digits[index - start] = static_cast<char>(digit);
  }
  if (digits.empty()) return allocate(vm, 0);
  double bits = static_cast<double>(digits.size()) * std::log2(radix);
  if (bits > kMaxBits + kLimbBits) return too_big(vm);
  BigInt* result = allocate(vm, static_cast<mp_size_t>(bits / kLimbBits) + 2);
  mp_size_t size = mpn_set_str(limbs(result), reinterpret_cast<const uint8_t*>(digits.data()), digits.size(), radix);
  return within_limit(vm, finish(result, size, negative));
}

// https://tc39.es/ecma262/#sec-ecmascript-language-types-bigint-type
Result<BigInt*> BigInt::apply(Vm& vm, BigIntOperator op, const BigInt* left, const BigInt* right) {
  if (size_of(left) <= 1 && size_of(right) <= 1) {
    if (BigInt* result = apply_to_small(vm, op, left, right)) return result;
  }
  switch (op) {
    case BigIntOperator::Add:
      return within_limit(vm, add(vm, left, right, is_negative(right)));
    case BigIntOperator::Subtract:
      return within_limit(vm, add(vm, left, right, !is_negative(right)));
    case BigIntOperator::Multiply:
      return multiply(vm, left, right);
    case BigIntOperator::Divide:
    case BigIntOperator::Remainder:
      return divide(vm, left, right, op == BigIntOperator::Remainder);
    case BigIntOperator::Power:
      return power(vm, left, right);
    case BigIntOperator::BitAnd:
    case BigIntOperator::BitOr:
    case BigIntOperator::BitXor:
      return within_limit(vm, combine_bits(vm, op, left, right));
    case BigIntOperator::ShiftLeft:
    case BigIntOperator::ShiftRight:
      return shift(vm, left, right, op == BigIntOperator::ShiftLeft);
  }
  UNREACHABLE();
}

Ordering BigInt::compare(const BigInt* left, const BigInt* right) {
  if (left->signed_size != right->signed_size) return ordering_of(left->signed_size < right->signed_size ? -1 : 1);
  int sign = compare_magnitudes(left, right);
  return ordering_of(is_negative(left) ? -sign : sign);
}

Ordering BigInt::compare(const BigInt* left, double right) {
  return std::isnan(right) ? Ordering::Unordered : ordering_of(mpz_cmp_d(MpzView(left), right));
}

BigInt* BigInt::negate(Vm& vm) const { return from_limbs(vm, limbs(this), size_of(this), !is_negative(this)); }

Result<BigInt*> BigInt::wrap(Vm& vm, uint64_t bits, bool is_signed) const {
  if (bits == 0) return allocate(vm, 0);
  if (bits <= kLimbBits) {
    uint64_t unused = kLimbBits - bits, top_aligned = low_bits() << unused;
    return is_signed ? from_int64(vm, static_cast<int64_t>(top_aligned) >> unused)
                     : from_uint64(vm, top_aligned >> unused);
  }
  if (bit_length(this) < bits && (is_signed || !is_negative(this))) return unchanged(this);
  if (bits > kMaxBits) return too_big(vm);
  return compute_with_mpz(vm, [&](mpz_ptr result) {
    // Rounding the quotient up leaves a negative remainder.
    bool turns_negative = is_signed && mpz_tstbit(MpzView(this), bits - 1) != 0;
    (turns_negative ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(result, MpzView(this), bits);
  });
}

uint64_t BigInt::low_bits() const { return is_negative(this) ? -lowest_limb(this) : lowest_limb(this); }

double BigInt::to_double() const {
  mp_size_t size = size_of(this);
  auto magnitude = static_cast<double>(lowest_limb(this));
  if (size > 1) {
    // The top two limbs have more bits than a double; the lowest of those stands for all that follow, to break ties.
    UnsignedWide top = UnsignedWide{limbs(this)[size - 1]} << kLimbBits | limbs(this)[size - 2];
    if (size > 2 && mpn_zero_p(limbs(this), size - 2) == 0) top |= 1;
    magnitude = std::ldexp(static_cast<double>(top), static_cast<int>((size - 2) * kLimbBits));
  }
  return is_negative(this) ? -magnitude : magnitude;
}

uint32_t BigInt::hash() const {
  auto state = static_cast<uint64_t>(signed_size);
  for (Limb limb : std::span(limbs(this), size_of(this))) state = (std::rotl(state, 29) ^ limb) * 0x9e37'79b9'7f4a'7c15;
  return static_cast<uint32_t>(state >> 32);
}

String* BigInt::to_string(Vm& vm, int radix) const {
  if (size_of(this) <= 1) {
    char text[kLimbBits + 1]{'-'};
    char* end = std::to_chars(text + (is_negative(this) ? 1 : 0), std::end(text), lowest_limb(this), radix).ptr;
    return String::create(vm, std::string_view(text, end));
  }
  std::string text(mpz_sizeinbase(MpzView(this), radix) + 2, 0);
  return String::create(vm, mpz_get_str(text.data(), radix, MpzView(this)));
}

// https://tc39.es/ecma262/#sec-tobigint
Result<BigInt*> to_bigint(Vm& vm, Value value) {
  if (value.is_object()) value = TRY(to_primitive(vm, value, Hint::Number));
  if (value.is_bigint()) return value.as<BigInt>();
  if (value.is_boolean()) return BigInt::from_uint64(vm, value.as_boolean() ? 1 : 0);
  if (!value.is_string()) return vm.type_error("Cannot convert {} to a BigInt", value);
  BigInt* parsed = TRY(BigInt::parse(vm, value.as_string()->view(vm)));
  if (parsed == nullptr) return vm.syntax_error("Cannot convert {} to a BigInt", value);
  return parsed;
}

}  // namespace retrace
