// The functions that make one iterator of several: Iterator.concat, zip and zipKeyed.
#include <algorithm>

#include "builtins/iterator_helper.h"

namespace retrace {

namespace {

struct Concatenation : Producer {
  Result<Value> advance(Vm& vm) {
    for (;;) {
      if (current.iterator != nullptr) {
        Value value = TRY(iterator_step(vm, current.iterator, current.next));
        if (!value.is_empty()) return value;
      }
      if (position == sources->size) return Value::empty();
      current = TRY(get_iterator_from_method(vm, (*sources)[position], (*sources)[position + 1]));
      vm.write_barrier(this);
      position += 2;
    }
  }

  Result<void> close(Vm& vm) const {
    return current.iterator != nullptr ? iterator_close(vm, current.iterator) : Result<void>();
  }

  ValueArray* sources;  // Each iterable, and then its iterator method.
  size_t position;
  IteratorRecord current;
};

// https://tc39.es/ecma262/#sec-iterator.concat
Result<Value> iterator_concat(Vm& vm, const Call& call) {
  ValueArray* sources = ValueArray::create(vm, 2 * size_t{call.count});
  for (size_t position = 0; Value item : call.arguments()) {
    Value method = item.is_object() ? TRY(get_method(vm, item, WellKnown::iterator)) : Value::undefined();
    if (method.is_undefined()) return vm.type_error("{} is not an iterable object", item);
    (*sources)[position++].set(vm, sources, item);
    (*sources)[position++].set(vm, sources, method);
  }
  auto* concatenation = Producer::create<Concatenation>(vm);
  concatenation->sources = sources;
  return create_iterator_helper(vm, concatenation);
}

// One of the iterators that are zipped.
struct Lane : Record {
  Result<Value> step(Vm& vm) {
    Result<Value> value = iterator_step(vm, source.iterator, source.next);
    if (value.threw() || value.value().is_empty()) source = {};
    return value;
  }
  bool is_open() const { return source.iterator != nullptr; }

  IteratorRecord source;
  PropertyKey key;
  Field<Value> padding;
};

// https://tc39.es/proposal-joint-iteration/#sec-IteratorZip
struct Zip : Producer {
  enum class Mode : uint8_t { Shortest, Longest, Strict };

  Result<void> add_lane(Vm& vm, Value iterable, PropertyKey key) const {
    IteratorRecord source = TRY(get_iterator_of_object(vm, iterable));
    auto* lane = make_cell<Lane>(vm);
    lane->source = source;
    lane->key = key;
    lane->padding.initialize(Value::undefined());
    lanes->push(vm, lane);
    return {};
  }
  Lane& lane(uint32_t index) const { return *lanes->dense_element(index).as<Lane>(); }
  uint32_t lane_count() const { return lanes->length(); }

  // IteratorCloseAll. `outcome` is the completion so far.
  Result<void> close(Vm& vm, Result<void> outcome = {}) const {
    for (uint32_t index = lane_count(); index-- > 0;) {
      Object* iterator = lane(index).source.iterator;
      if (iterator == nullptr) continue;
      outcome = outcome.threw() ? iterator_close_and_rethrow(vm, iterator) : iterator_close(vm, iterator);
    }
    return outcome;
  }

  Result<Value> advance(Vm& vm) const {
    Result<Value> row = next_row(vm);
    if (row.threw() || row.value().is_empty()) TRY(close(vm, row.threw() ? Thrown{} : Result<void>()));
    return row;
  }

  Result<Value> next_row(Vm& vm) const {
    Object* row = is_keyed ? Object::create(vm, nullptr) : Array::create(vm, lane_count());
    bool has_any = false;
    for (uint32_t index = 0; index < lane_count(); ++index) {
      Lane& each = lane(index);
      Value value = each.is_open() ? TRY(each.step(vm)) : Value::empty();
      has_any |= !value.is_empty();
      if (value.is_empty()) {
        if (mode == Mode::Strict) TRY(require_all_ended(vm, index));
        if (mode != Mode::Longest) return value;
        value = each.padding;
      }
      is_keyed ? row->put_own(vm, each.key, value) : static_cast<Array*>(row)->push(vm, value);
    }
    return has_any ? row : Value::empty();
  }

  Result<void> require_all_ended(Vm& vm, uint32_t ended) const {
    bool is_even = ended == 0;
    for (uint32_t index = 1; is_even && index < lane_count(); ++index) {
      IteratorRecord source = std::exchange(lane(index).source, {});
      is_even = !TRY(iterator_skip(vm, source.iterator, source.next));
      if (!is_even) lane(index).source = source, vm.write_barrier(&lane(index));
    }
    if (!is_even) return vm.type_error("The iterators of a strict zip have different lengths");
    return {};
  }

  Array* lanes;
  Mode mode;
  bool is_keyed;
};

Result<Zip::Mode> read_mode(Vm& vm, Value options) {
  if (options.is_undefined()) return Zip::Mode::Shortest;
  if (!options.is_object()) return vm.type_error("The options must be an object");
  Value mode = TRY(options.as_object()->get(vm, vm.key("mode")));
  if (mode.is_undefined()) return Zip::Mode::Shortest;
  StringView name = mode.is_string() ? mode.as_string()->view(vm) : StringView();
  if (name == "shortest") return Zip::Mode::Shortest;
  if (name == "longest") return Zip::Mode::Longest;
  if (name == "strict") return Zip::Mode::Strict;
  return vm.type_error("{} is not a zip mode", mode);
}

// `padding` is an object, or undefined.
Result<void> open_listed(Vm& vm, const Zip& zip, Object* iterables, Value padding) {
  IteratorRecord input = TRY(get_iterator(vm, iterables));
  for (;;) {
    Result<Value> iterable = iterator_step(vm, input.iterator, input.next);
    if (iterable.threw()) return zip.close(vm, Thrown{});
    if (iterable.value().is_empty()) break;
    if (zip.add_lane(vm, iterable.value(), {}).threw()) {
      static_cast<void>(zip.close(vm, Thrown{}));
      return iterator_close_and_rethrow(vm, input.iterator);
    }
  }
  auto read_padding = [&]() -> Result<void> {
    IteratorRecord values = TRY(get_iterator(vm, padding));
    for (uint32_t index = 0; index < zip.lane_count(); ++index) {
      Value value = TRY(iterator_step(vm, values.iterator, values.next));
      if (value.is_empty()) return {};
      zip.lane(index).padding.set(vm, &zip.lane(index), value);
    }
    return iterator_close(vm, values.iterator);
  };
  return padding.is_object() && read_padding().threw() ? zip.close(vm, Thrown{}) : Result<void>();
}

Result<void> open_keyed(Vm& vm, const Zip& zip, Object* iterables, Value padding) {
  auto open = [&]() -> Result<void> {
    RootedValues keys(vm);
    TRY(iterables->own_keys(vm, keys));
    for (Value word : keys) {
      PropertyKey key = PropertyKey::from_word(word);
      if (!TRY(iterables->get_own(vm, key)).is_enumerable()) continue;
      if (Value iterable = TRY(iterables->get(vm, key)); !iterable.is_undefined()) TRY(zip.add_lane(vm, iterable, key));
    }
    for (uint32_t index = 0; padding.is_object() && index < zip.lane_count(); ++index) {
      Lane& lane = zip.lane(index);
      lane.padding.set(vm, &lane, TRY(padding.as_object()->get(vm, lane.key)));
    }
    return {};
  };
  return open().threw() ? zip.close(vm, Thrown{}) : Result<void>();
}

// https://tc39.es/proposal-joint-iteration/#sec-iterator.zip
template <bool kIsKeyed>
Result<Value> iterator_zip(Vm& vm, const Call& call) {
  if (!call[0].is_object()) return vm.type_error("{} is not an object", call[0]);
  Zip::Mode mode = TRY(read_mode(vm, call[1]));
  Value padding =
      mode == Zip::Mode::Longest ? TRY(call[1].as_object()->get(vm, vm.key("padding"))) : Value::undefined();
  if (!padding.is_undefined() && !padding.is_object()) return vm.type_error("The padding must be an object");

  Array* lanes = Array::create(vm);
  auto* zip = Producer::create<Zip>(vm);
  zip->lanes = lanes;
  zip->mode = mode;
  zip->is_keyed = kIsKeyed;
  TRY((kIsKeyed ? open_keyed : open_listed)(vm, *zip, call[0].as_object(), padding));
  return create_iterator_helper(vm, zip);
}

}  // namespace

constinit const PropertySpec kIteratorCombinators[3]{
    method("concat", iterator_concat, 0),
    method("zip", iterator_zip<false>, 1),
    method("zipKeyed", iterator_zip<true>, 1),
};

}  // namespace retrace
