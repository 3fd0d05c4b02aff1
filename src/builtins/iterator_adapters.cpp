// The methods of Iterator.prototype that make one iterator of another.
// https://tc39.es/ecma262/#sec-properties-of-the-iterator-prototype-object
#include <cmath>

#include "builtins/iterator_helper.h"

namespace retrace {

namespace {

struct CallbackAdapter : Producer {
  Result<void> close(Vm& vm) const { return iterator_close(vm, source.record.iterator); }

  CallbackSource source;
};

template <typename Adapter>
Result<Value> adapt_with_callback(Vm& vm, const Call& call) {
  CallbackSource source = TRY(CallbackSource::open(vm, call));
  auto* adapter = Producer::create<Adapter>(vm);
  adapter->source = source;
  return create_iterator_helper(vm, adapter);
}

struct Mapping : CallbackAdapter {
  Result<Value> advance(Vm& vm) {
    Value value = TRY(source.step(vm));
    return value.is_empty() ? value : source.apply(vm, value);
  }
};

struct Filtering : CallbackAdapter {
  Result<Value> advance(Vm& vm) {
    for (;;) {
      Value value = TRY(source.step(vm));
      if (value.is_empty() || to_boolean(TRY(source.apply(vm, value)))) return value;
    }
  }
};

struct Flattening : CallbackAdapter {
  Result<Value> advance(Vm& vm) {
    for (;;) {
      if (inner.iterator != nullptr) {
        Result<Value> value = iterator_step(vm, inner.iterator, inner.next);
        if (value.threw()) return iterator_close_and_rethrow(vm, source.record.iterator);
        if (!value.value().is_empty()) return value;
      }
      Value outer = TRY(source.step(vm));
      if (outer.is_empty()) return outer;
      Result<IteratorRecord> opened = get_iterator_of_object(vm, TRY(source.apply(vm, outer)));
      if (opened.threw()) return iterator_close_and_rethrow(vm, source.record.iterator);
      inner = opened.value();
      vm.write_barrier(this);
    }
  }

  Result<void> close(Vm& vm) const {
    if (inner.iterator != nullptr && iterator_close(vm, inner.iterator).threw())
      return iterator_close_and_rethrow(vm, source.record.iterator);
    return CallbackAdapter::close(vm);
  }

  IteratorRecord inner;
};

struct CountingAdapter : Producer {
  Result<Value> step(Vm& vm) const { return iterator_step(vm, source.iterator, source.next); }
  Result<void> close(Vm& vm) const { return iterator_close(vm, source.iterator); }

  IteratorRecord source;
  double count;  // A whole number, or infinite.
};

// `kReadCount` validates the arguments.
template <typename Adapter, Result<double> (*kReadCount)(Vm&, const Call&)>
Result<Value> adapt_with_count(Vm& vm, const Call& call) {
  Result<double> count = 0.0;
  IteratorRecord source = TRY(receiver_iterator(vm, call, [&] { return count = kReadCount(vm, call); }));
  auto* adapter = Producer::create<Adapter>(vm);
  adapter->source = source;
  adapter->count = count.value();
  return create_iterator_helper(vm, adapter);
}

Result<double> read_limit(Vm& vm, const Call& call) {
  double limit = std::trunc(TRY(to_number(vm, call[0])));
  if (!(limit >= 0) || (limit > kMaxSafeInteger && !std::isinf(limit)))
    return vm.range_error("Invalid iterator limit: {}", call[0]);
  return limit;
}

Result<double> read_size(Vm& vm, const Call& call) {
  double size = call[0].is_number() ? call[0].as_number() : NAN;
  if (std::isinf(size) || std::trunc(size) != size) return vm.type_error("{} is not an integer", call[0]);
  if (size < 1 || size > UINT32_MAX) return vm.range_error("Invalid size: {}", size);
  return size;
}

struct Taking : CountingAdapter {
  Result<Value> advance(Vm& vm) {
    if (count-- > 0) return step(vm);
    TRY(close(vm));
    return Value::empty();
  }
};

struct Dropping : CountingAdapter {
  Result<Value> advance(Vm& vm) {
    for (; count > 0; --count) {
      if (!TRY(iterator_skip(vm, source.iterator, source.next))) return Value::empty();
    }
    return step(vm);
  }
};

struct Grouping : CountingAdapter {
  // Until it has `count` elements, or the source has ended.
  Result<void> fill(Vm& vm, Array* group) {
    while (!has_ended && group->length() < count) {
      Value value = TRY(step(vm));
      has_ended = value.is_empty();
      if (!has_ended) group->push(vm, value);
    }
    return {};
  }
  Result<void> close(Vm& vm) const { return has_ended ? Result<void>() : CountingAdapter::close(vm); }

  Field<Array*> window;
  bool has_ended;
};

struct Chunking : Grouping {
  Result<Value> advance(Vm& vm) {
    Array* chunk = Array::create(vm);
    TRY(fill(vm, chunk));
    return chunk->length() == 0 ? Value::empty() : chunk;
  }
};

template <bool kAllowsPartial>
struct Windowing : Grouping {
  Result<Value> advance(Vm& vm) {
    bool is_first = window.get() == nullptr;
    if (is_first) {
      window.set(vm, this, Array::create(vm));
    } else {
      window->drop_first_elements(1);
    }
    TRY(fill(vm, window));
    if (has_ended && !(kAllowsPartial && is_first && window->length() > 0)) return Value::empty();
    return Array::create(vm, window->elements());
  }
};

bool is_text(Vm& vm, Value value, StringView text) { return value.is_string() && value.as_string()->view(vm) == text; }

Result<double> read_window_size(Vm& vm, const Call& call) {
  double size = TRY(read_size(vm, call));
  if (!call[1].is_undefined() && !is_text(vm, call[1], "only-full") && !is_text(vm, call[1], "allow-partial"))
    return vm.type_error("{} is neither \"only-full\" nor \"allow-partial\"", call[1]);
  return size;
}

Result<Value> iterator_windows(Vm& vm, const Call& call) {
  return is_text(vm, call[1], "allow-partial") ? adapt_with_count<Windowing<true>, read_window_size>(vm, call)
                                               : adapt_with_count<Windowing<false>, read_window_size>(vm, call);
}

}  // namespace

constinit const PropertySpec kIteratorAdapters[7]{
    method("map", adapt_with_callback<Mapping>, 1),
    method("filter", adapt_with_callback<Filtering>, 1),
    method("flatMap", adapt_with_callback<Flattening>, 1),
    method("take", adapt_with_count<Taking, read_limit>, 1),
    method("drop", adapt_with_count<Dropping, read_limit>, 1),
    method("chunks", adapt_with_count<Chunking, read_size>, 1),
    method("windows", iterator_windows, 1),
};

}  // namespace retrace
