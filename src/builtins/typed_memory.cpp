#include "builtins/typed_memory.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "runtime/comparison.h"
#include "runtime/raw_element.h"

namespace retrace {

namespace {

// Calls a generic lambda with the elements as a span of unsigned integers.
template <typename Visitor>
auto visit_bits(const TypedArray* array, Visitor visitor) {
  switch (element_size(array->type)) {
    case 1:
      return visitor(std::span(array->data, array->length));
    case 2:
      return visitor(std::span(reinterpret_cast<uint16_t*>(array->data), array->length));
    case 4:
      return visitor(std::span(reinterpret_cast<uint32_t*>(array->data), array->length));
    default:
      return visitor(std::span(reinterpret_cast<uint64_t*>(array->data), array->length));
  }
}

uint64_t bits_of(ElementType type, Value value) {
  uint64_t bits = 0;
  store_element(type, &bits, value);
  return bits;
}

template <typename Bits>
constexpr auto kSignBit = static_cast<Bits>(Bits{1} << (8 * sizeof(Bits) - 1));

bool is_signed_integer(ElementType type) {
  return type == ElementType::Int8 || type == ElementType::Int16 || type == ElementType::Int32 ||
         type == ElementType::BigInt64;
}

// Least significant byte first, skipping the bytes that all keys share.
template <typename Bits>
void radix_sort(std::span<Bits> keys) {
  std::array<std::array<uint32_t, 256>, sizeof(Bits)> counts{};
  for (Bits key : keys) {
    for (size_t place = 0; place < sizeof(Bits); ++place) ++counts[place][key >> (8 * place) & 0xff];
  }
  auto scratch = std::make_unique_for_overwrite<Bits[]>(keys.size());
  Bits* from = keys.data();
  Bits* to = scratch.get();
  for (size_t place = 0; place < sizeof(Bits); ++place) {
    std::array<uint32_t, 256>& starts = counts[place];
    if (starts[from[0] >> (8 * place) & 0xff] == keys.size()) continue;
    uint32_t total = 0;
    for (uint32_t& start : starts) total += std::exchange(start, total);
    for (Bits key : std::span(from, keys.size())) to[starts[key >> (8 * place) & 0xff]++] = key;
    std::swap(from, to);
  }
  if (from != keys.data()) std::copy_n(from, keys.size(), keys.data());
}

// Sorts as unsigned integers, after recoding the elements so that this is the right order.
template <typename Bits>
void sort_bits(std::span<Bits> elements, ElementType type) {
  constexpr Bits kSign = kSignBit<Bits>;
  Bits flip_all = holds_floats(type) || is_signed_integer(type) ? kSign : 0;
  Bits flip_negative = holds_floats(type) ? kSign - 1 : 0;
  if (holds_floats(type)) {
    auto infinity = static_cast<Bits>(bits_of(type, Value::from_double(INFINITY)));
    for (Bits& bits : elements) {
      if ((bits & (kSign - 1)) > infinity) bits &= kSign - 1;  // A NaN.
    }
  }
  for (Bits& bits : elements) bits ^= flip_all | (bits >= kSign ? flip_negative : 0);
  if (elements.size() < 16 * sizeof(Bits)) {
    std::sort(elements.data(), elements.data() + elements.size());
  } else {
    radix_sort(elements);
  }
  for (Bits& bits : elements) bits ^= flip_all | (bits < kSign ? flip_negative : 0);
}

// Whether converting keeps an element's bytes as they are.
bool is_same_representation(ElementType from, ElementType to) {
  if (from == to) return true;
  if (holds_floats(from) || holds_floats(to) || element_size(from) != element_size(to)) return false;
  return to != ElementType::Uint8Clamped || from == ElementType::Uint8;
}

}  // namespace

void fill_memory(TypedArray* array, size_t start, size_t end, Value value) {
  constexpr size_t kMaxChunk = 4096;
  if (start >= end) return;
  uint8_t* first = array->address_of(start);
  size_t size = (end - start) << element_shift(array->type);
  uint64_t bits = bits_of(array->type, value);
  if (bits == 0 || element_size(array->type) == 1) {
    std::memset(first, static_cast<uint8_t>(bits), size);
    return;
  }
  store_element(array->type, first, value);
  for (size_t done = element_size(array->type); done < size;) {
    size_t chunk = std::min({done, size - done, kMaxChunk});
    std::memcpy(first + done, first, chunk);
    done += chunk;
  }
}

void reverse_memory(TypedArray* array) {
  visit_bits(array, [](auto elements) { std::reverse(elements.begin(), elements.end()); });
}

void sort_memory(TypedArray* array) {
  visit_bits(array, [&](auto elements) { sort_bits(elements, array->type); });
}

int64_t search_memory(Vm& vm, const TypedArray* array, Value number, int64_t index, int64_t end, int64_t step) {
  if (holds_bigints(array->type) != number.is_bigint()) return -1;
  uint64_t wanted = bits_of(array->type, number);
  if (!strictly_equal(vm, load_element(vm, array->type, &wanted), number)) return -1;
  auto length = static_cast<int64_t>(array->length);
  if (step > 0) {
    end = std::min(end, length);
    if (index >= end) return -1;
    if (element_size(array->type) == 1) {
      const void* found = std::memchr(array->data + index, static_cast<uint8_t>(wanted), end - index);
      return found == nullptr ? -1 : static_cast<const uint8_t*>(found) - array->data;
    }
  } else {
    index = std::min(index, length - 1);
  }
  bool ignores_sign = holds_floats(array->type) && number.as_number() == 0;
  return visit_bits(array, [&]<typename Bits>(std::span<Bits> elements) -> int64_t {
    auto mask = static_cast<Bits>(ignores_sign ? ~kSignBit<Bits> : ~Bits{0});
    for (int64_t at = index; at != end; at += step) {
      if (((elements[at] ^ wanted) & mask) == 0) return at;
    }
    return -1;
  });
}

void convert_memory(Vm& vm, const TypedArray* source, TypedArray* target, size_t at) {
  std::span<const uint8_t> bytes = source->bytes();
  if (bytes.empty()) return;
  ElementType from = source->type, to = target->type;
  uint8_t* out = target->address_of(at);
  if (is_same_representation(from, to)) {
    std::memmove(out, bytes.data(), bytes.size());
    return;
  }
  std::vector<uint8_t> snapshot;
  if (source->buffer.get() == target->buffer.get()) {
    snapshot.assign(bytes.begin(), bytes.end());
    bytes = snapshot;
  }
  for (size_t offset = 0; offset < bytes.size(); offset += element_size(from), out += element_size(to)) {
    store_element(to, out, load_element(vm, from, &bytes[offset]));
  }
}

}  // namespace retrace
