// A comparison may be a call into JavaScript, so the sort is chosen to make few of them: it finds the runs that are
// already there, extends short ones by binary insertion, gallops through one-sided merges, and merges in the order of
// Munro and Wild's powersort (ESA 2018). It stays within its arrays whatever the comparator answers.
#include "builtins/sort.h"

#include <algorithm>
#include <bit>

#include "builtins/array_like.h"
#include "builtins/text_sort.h"
#include "runtime/conversions.h"

namespace retrace {

namespace {

// Once a comparison has thrown, all items are equal, and so the sort ends soon without having to ask.
class Order {
 public:
  Order(Vm& vm, Value comparator) : vm_(vm), comparator_(comparator) {}

  bool threw() const { return threw_; }

  [[gnu::always_inline]] bool operator()(Value left, Value right) {
    if (threw_) [[unlikely]]
      return false;
    Result<Value> answer = call_function(vm_, comparator_, Value::undefined(), left, right);
    if (answer.value().is_int32()) [[likely]]
      return answer.value().as_int32() < 0;
    return is_negative(answer);
  }

 private:
  bool is_negative(Result<Value> answer) {
    Result<double> number = answer.threw() ? Thrown{} : to_number(vm_, answer.value());
    threw_ = number.threw();
    return !threw_ && number.value() < 0;
  }

  Vm& vm_;
  Value comparator_;
  bool threw_ = false;
};

// The first item that fails the test, in a range where those that pass come first.
template <typename Test>
Value* bisect(Value* first, Value* last, Test passes) {
  while (first < last) {
    Value* middle = first + (last - first) / 2;
    if (passes(*middle)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

// The same, in time that grows with how far the answer is from the start.
template <typename Test>
Value* gallop(Value* first, Value* last, Test passes) {
  ptrdiff_t stride = 1;
  for (; stride <= last - first && passes(first[stride - 1]); stride *= 2) first += stride;
  return bisect(first, first + std::min(stride - 1, last - first), passes);
}

class MergeSort {
 public:
  MergeSort(Order& less, std::span<Value> items, Value* scratch) : less_(less), items_(items), scratch_(scratch) {}

  Result<void> run(Vm& vm) {
    struct Pending {
      Value* first;
      int power;
    };
    Pending stack[64];
    int depth = 0;
    Value* end = items_.data() + items_.size();
    Value* first = items_.data();
    Value* middle = next_run(first, end);
    for (;;) {
      Value* last = middle == end ? end : next_run(middle, end);
      int power = middle == end ? -1 : boundary_power(first, middle, last);
      for (; depth > 0 && stack[depth - 1].power > power; first = stack[--depth].first) {
        merge(stack[depth - 1].first, first, middle);
      }
      if (less_.threw()) return Thrown{};
      TRY(vm.poll());
      if (middle == end) return {};
      stack[depth++] = {first, power};
      first = std::exchange(middle, last);
    }
  }

 private:
  static constexpr ptrdiff_t kMaxInsertionRun = 32;
  static constexpr int kWinsBeforeGallop = 7;

  // Runs of this length divide the items nearly evenly into a power of two.
  ptrdiff_t minimum_run() const {
    ptrdiff_t length = std::ssize(items_);
    while (length > kMaxInsertionRun) length = (length + 1) / 2;
    return length;
  }

  // Sorts some items from `first` on, and gives their end.
  Value* next_run(Value* first, Value* end) {
    Value* last = first + 1;
    if (last == end) return last;
    bool descends = less_(*last, *first);
    do {
      ++last;
    } while (last < end && less_(*last, last[-1]) == descends);
    if (descends) std::reverse(first, last);

    for (Value* goal = first + std::min(minimum_run(), end - first); last < goal; ++last) {
      Value item = *last;
      Value* place = bisect(first, last, [&](Value other) { return !less_(item, other); });
      std::copy_backward(place, last, last + 1);
      *place = item;
    }
    return last;
  }

  // How deep in a perfectly balanced merge tree the boundary between two neighbouring runs would be.
  int boundary_power(const Value* first, const Value* middle, const Value* last) const {
    auto centre = [&](const Value* from, const Value* to) {
      return (static_cast<uint64_t>((from - items_.data()) + (to - items_.data())) << 31) / items_.size();
    };
    return std::countl_zero(static_cast<uint32_t>(centre(first, middle) ^ centre(middle, last)));
  }

  void merge(Value* first, Value* right, Value* last) {
    auto stays_before_right = [&](Value item) { return !less_(*right, item); };
    Value* out = gallop(first, right, stays_before_right);
    if (out == right) return;
    Value* left = scratch_;
    Value* left_end = std::copy(out, right, left);
    *out++ = *right++;
    int left_wins = 0, right_wins = 0;
    while (left < left_end && right < last) {
      if (left_wins == kWinsBeforeGallop) {
        Value* stop = gallop(left, left_end, stays_before_right);
        out = std::copy(std::exchange(left, stop), stop, out);
        *out++ = *right++;
        left_wins = 0;
      } else if (right_wins == kWinsBeforeGallop) {
        Value* stop = gallop(right, last, [&](Value item) { return less_(item, *left); });
        out = std::copy(std::exchange(right, stop), stop, out);
        *out++ = *left++;
        right_wins = 0;
      } else {
        bool takes_right = less_(*right, *left);
        *out++ = takes_right ? *right++ : *left++;
        right_wins = takes_right ? right_wins + 1 : 0;
        left_wins = takes_right ? 0 : left_wins + 1;
      }
    }
    std::copy(left, left_end, out);
  }

  Order& less_;
  std::span<Value> items_;
  Value* scratch_;  // As long as the items.
};

// The values are the first `count` of `work`, and as many after them are spare.
Result<void> sort_values(Vm& vm, ValueArray* work, size_t count, Value comparator) {
  if (comparator.is_undefined()) return sort_as_text(vm, work, count);
  auto* data = reinterpret_cast<Value*>(&(*work)[0]);
  Order order(vm, comparator);
  return MergeSort(order, {data, count}, data + count).run(vm);
}

}  // namespace

Result<void> require_comparator(Vm& vm, Value comparator) {
  if (comparator.is_undefined() || is_callable(comparator)) return {};
  return vm.type_error("The comparison function must be either a function or undefined");
}

// https://tc39.es/ecma262/#sec-sortindexedproperties
Result<void> sort_elements(Vm& vm, Object* object, uint64_t length, Value comparator) {
  Object* present = object;
  if (!is_plain_array(vm, object) || length != object->dense_length()) {
    present = Array::create(vm);
    for (uint64_t index = 0; index < length; ++index) {
      Value element = TRY(find_element(vm, object, index));
      if (!element.is_empty()) TRY(create_element(vm, present, present->dense_length(), element));
      if (present->dense_length() == Object::kMaxDenseLength) return vm.range_error("Too many elements to sort");
    }
  }

  // No store into `work` needs a barrier. It is filled while it is new, and later its values only change places; a
  // collection that makes it old makes them all old.
  ValueArray* work = ValueArray::create(vm, 2 * size_t{present->dense_length()});
  size_t count = 0, undefined_count = 0;
  for (Value element : present->elements()) {
    if (element.is_undefined()) {
      ++undefined_count;
    } else if (!element.is_empty()) {
      (*work)[count++].initialize(element);
    }
  }
  if (count > 1) TRY(sort_values(vm, work, count, comparator));

  uint64_t index = 0;
  for (; index < count; ++index) TRY(set_element(vm, object, index, (*work)[index]));
  for (; index < count + undefined_count; ++index) TRY(set_element(vm, object, index, Value::undefined()));
  for (; index < length; ++index) TRY(delete_element(vm, object, index));
  return {};
}

}  // namespace retrace
