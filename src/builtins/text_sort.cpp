// Comparing two strings costs two cache misses, so what is sorted are numbers that hold a few characters of each. Items
// whose numbers are equal are then sorted among themselves by the next few.
#include "builtins/text_sort.h"

#include <algorithm>
#include <vector>

#include "runtime/conversions.h"

namespace retrace {

namespace {

struct Item {
  bool operator<(const Item& other) const { return key != other.key ? key < other.key : position < other.position; }

  uint64_t key;
  size_t position;
};

// A number that orders int32s as their decimal strings would be: a digit counts 1 to 10, and a missing one 0.
uint64_t decimal_key(int32_t number) {
  constexpr uint64_t kBase = 11, kFirstDigit = 2'357'947'691;  // 11^9
  uint64_t key = 0;
  uint64_t rest = std::abs(int64_t{number});
  do {
    key = key / kBase + (rest % 10 + 1) * kFirstDigit;
    rest /= 10;
  } while (rest != 0);
  return number < 0 ? key : key + kBase * kFirstDigit;
}

// `width` characters from `start` on, each one more than its code, so that the end of the text is less than any.
uint64_t text_key(StringView text, uint32_t start, uint32_t width) {
  uint64_t key = 0;
  for (uint32_t index = start; index < start + width; ++index) {
    key = key << (64 / width) | (index < text.length() ? text[index] + 1U : 0);
  }
  return key;
}

void sort_items(std::span<Item> items) {
  if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
}

Result<void> sort_by_texts(Vm& vm, std::span<Item> all, const Value* texts, bool has_wide_text) {
  struct Tie {
    std::span<Item> items;
    uint32_t start;  // The texts agree up to here.
  };
  uint32_t width = has_wide_text ? 3 : 7;
  auto text_of = [texts](const Item& item) { return texts[item.position].as_string()->flat_view(); };
  std::vector<Tie> ties{{all, 0}};
  while (!ties.empty()) {
    TRY(vm.poll());
    auto [items, start] = ties.back();
    ties.pop_back();
    for (Item& item : items) item.key = text_key(text_of(item), start, width);
    sort_items(items);
    for (auto first = items.begin(), last = first; first != items.end(); first = last) {
      last = std::find_if(first, items.end(), [&](const Item& item) { return item.key != first->key; });
      if (last - first > 1 && text_of(*first).length() >= start + width) ties.push_back({{first, last}, start + width});
    }
  }
  return {};
}

}  // namespace

Result<void> sort_as_text(Vm& vm, ValueArray* work, size_t count) {
  std::span<Value> values(reinterpret_cast<Value*>(&(*work)[0]), count);
  Value* spare = values.data() + count;
  std::vector<Item> items(count);
  for (size_t index = 0; index < count; ++index) items[index].position = index;
  if (std::ranges::all_of(values, &Value::is_int32)) {
    for (Item& item : items) item.key = decimal_key(values[item.position].as_int32());
    sort_items(items);
  } else {
    bool has_wide_text = false;
    for (size_t index = 0; index < count; ++index) {
      TRY(vm.poll());
      String* text = TRY(to_string(vm, values[index]));
      (*work)[count + index].set(vm, work, text);
      has_wide_text |= text->view(vm).is_wide();
    }
    TRY(sort_by_texts(vm, items, spare, has_wide_text));
  }
  std::ranges::copy(values, spare);
  for (size_t index = 0; index < count; ++index) values[index] = spare[items[index].position];
  return {};
}

}  // namespace retrace
