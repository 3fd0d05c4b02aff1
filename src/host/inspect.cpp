#include "host/inspect.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/inspect_layout.h"
#include "host/inspect_names.h"
#include "host/reflection.h"
#include "runtime/array_buffer.h"
#include "runtime/conversions.h"
#include "runtime/operations.h"
#include "runtime/ordered_table.h"
#include "runtime/promise.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"
#include "runtime/weak.h"

namespace retrace::host {

namespace {

// A graph with much sharing has a text that is exponentially long. Past this much at one level, objects are only named.
constexpr size_t kMaxBytesPerLevel = size_t{1} << 27;

class Inspector {
 public:
  Inspector(Vm& vm, const InspectOptions& options) : vm_(vm), options_(options), path_(vm), cycles_(vm) {}

  Result<std::string> show(Value value) {
    if (!value.is_object()) return show_primitive(vm_, value, options_, indentation_);
    TRY(vm_.check_stack());
    TRY(vm_.poll());
    Object* target = value.as_object();
    size_t proxies = 0;
    for (; target->is<Proxy>(); ++proxies) {
      auto* proxy = static_cast<Proxy*>(target);
      if (proxy->target == nullptr) return paint("<Revoked Proxy>", "special");
      if (options_.show_proxy) return show_proxy(*proxy);
      target = proxy->target;
    }
    if (options_.custom_inspect) {
      Value custom = TRY(ask_custom_inspector(target, value));
      if (custom.is_object() && custom != value) return show(custom);
      if (custom != value) return indent_lines(text_or_nothing(vm_, TRY(to_string(vm_, custom))), indentation_);
    }
    std::string text = TRY(std::ranges::count(path_, Value(target)) == 0 ? show_object(target) : show_cycle(target));
    for (; proxies > 0; --proxies) text.insert(0, TRY(paint("Proxy(", "special"))).append(TRY(paint(")", "special")));
    return text;
  }

 private:
  Result<std::string> paint(std::string text, std::string_view style) {
    return options_.paint(vm_, std::move(text), style);
  }
  bool is_too_deep() const { return static_cast<double>(level_) > options_.depth; }
  size_t limit(size_t count) const {
    return static_cast<double>(count) > options_.max_array_length
               ? static_cast<size_t>(std::max(options_.max_array_length, 0.0))
               : count;
  }

  Result<std::string> show_indented(Value value, size_t more = 2) {
    indentation_ += more;
    Result<std::string> text = show(value);
    indentation_ -= more;
    return text;
  }

  // Gives `receiver` if the object is to be shown as usual.
  Result<Value> ask_custom_inspector(Object* object, Value receiver) {
    Value inspector = TRY(object->get(vm_, custom_inspect_key(vm_)));
    if (!is_callable(inspector)) return receiver;
    Value inspect_function = TRY(inspect_module_export(vm_, "inspect"));
    if (inspector == inspect_function) return receiver;
    Property constructor = TRY(object->get_own(vm_, Atom::constructor));
    if (constructor && is_callable(constructor.value) &&
        TRY(constructor.value.as_object()->get(vm_, Atom::prototype)) == Value(object)) {
      return receiver;  // A prototype is not one of its instances.
    }
    Value depth =
        std::isinf(options_.depth) ? Value::null() : Value::number(options_.depth - static_cast<double>(level_));
    return call_function(vm_, inspector, receiver, depth, TRY(options_.to_object(vm_)), inspect_function);
  }

  Result<std::string> show_proxy(const Proxy& proxy) {
    if (is_too_deep()) return paint("Proxy [Array]", "special");
    Listing listing{.base = {}, .base_style = {}, .open = "Proxy [", .close = ']', .entries = {}};
    Object* parts[]{proxy.target, proxy.handler};
    ++level_;
    for (Object* part : parts) listing.entries.push_back(TRY(show_indented(part)));
    return finish(std::move(listing));
  }

  size_t cycle_number(Object* object) const {
    auto found = std::ranges::find(cycles_, Value(object));
    return found == cycles_.end() ? 0 : static_cast<size_t>(found - cycles_.begin()) + 1;
  }

  Result<std::string> show_cycle(Object* object) {
    if (cycle_number(object) == 0) cycles_.push_back(object);
    return paint(fmt::format("[Circular *{}]", cycle_number(object)), "special");
  }

  Result<std::string> show_object(Object* object) {
    ClassName name = TRY(ClassName::of(vm_, object, options_));
    Listing listing = TRY(begin_listing(vm_, object, name, options_));
    RootedValues keys(vm_), inherited(vm_);
    TRY(collect_keys(object, name, keys));
    if (name.appearance == Appearance::Error) {
      listing.base = indent_lines(TRY(show_error(vm_, object, name, options_, keys)), indentation_);
    }
    if (options_.show_hidden && !is_too_deep()) TRY(collect_inherited(object, inherited));
    bool is_empty = keys.empty() && inherited.empty() && !has_contents(object, name);
    if (is_empty || (is_too_deep() && object->kind == CellKind::RegExp)) {
      if (listing.base.empty()) return listing.open + listing.close;
      return listing.base_style.empty() ? listing.base : paint(listing.base, listing.base_style);
    }
    if (is_too_deep()) return paint(name.in_brackets(), "special");

    latest_level_ = ++level_;
    path_.push_back(object);
    TRY(add_contents(object, name, listing));
    size_t first_sorted = listing.close == ']' ? listing.entries.size() : 0;
    listing.entries.reserve(listing.entries.size() + keys.size());
    for (Value word : keys) TRY(add_property(object, object, PropertyKey::from_word(word), listing));
    for (size_t i = 0; i < inherited.size(); i += 2) {
      TRY(add_property(inherited[i].as_object(), object, PropertyKey::from_word(inherited[i + 1]), listing));
      if (options_.colors) listing.entries.back() = "\x1b[2m" + listing.entries.back() + "\x1b[22m";
    }
    path_.pop_back();

    if (to_boolean(options_.sorted)) TRY(sort(std::span(listing.entries).subspan(first_sorted)));
    if (size_t number = cycle_number(object)) {
      std::string& start = options_.is_packed ? listing.open : listing.base;
      start = TRY(paint(fmt::format("<ref *{}>", number), "special")) + (start.empty() ? "" : " ") + start;
    }
    return finish(std::move(listing));
  }

  // Leaves the level that the entries were shown at.
  std::string finish(Listing listing) {
    double levels_inside = static_cast<double>(latest_level_) - static_cast<double>(level_--);
    bool may_share_line = options_.compact >= 1 && levels_inside < options_.compact;
    std::string text = lay_out(std::move(listing), options_, indentation_, may_share_line);
    if (bytes_by_level_.size() <= level_) bytes_by_level_.resize(level_ + 1);
    bytes_by_level_[level_] += text.size();
    if (bytes_by_level_[level_] > kMaxBytesPerLevel) options_.depth = -1;
    return text;
  }

  Result<void> sort(std::span<std::string> entries) {
    Array* array = Array::create(vm_);
    for (const std::string& entry : entries) array->push(vm_, TRY(text_to_value(vm_, entry)));
    Value sort_method = TRY(vm_.intrinsic(Intrinsic::ArrayPrototype)->get(vm_, vm_.key("sort")));
    TRY(call_function(vm_, sort_method, array, is_callable(options_.sorted) ? options_.sorted : Value::undefined()));
    for (uint32_t i = 0; i < entries.size(); ++i) entries[i] = text_or_nothing(vm_, array->dense_element(i));
    return {};
  }

  Result<void> collect_keys(Object* object, const ClassName& name, RootedValues& keys) {
    bool has_length = name.appearance == Appearance::Array || object->kind == CellKind::StringObject;
    if (has_length && options_.show_hidden) keys.push_back(PropertyKey(Atom::length).word());
    TRY(name.appearance == Appearance::Plain ? object->own_keys(vm_, keys)
                                             : own_keys_besides_elements(vm_, object, keys));
    if (options_.show_hidden) return {};
    size_t kept = 0;
    for (Value word : keys) {
      Property property = TRY(own_property(object, PropertyKey::from_word(word)));
      if (!property || property.is_enumerable()) keys[kept++] = word;
    }
    keys.resize(kept);
    return {};
  }

  // What the program's own prototypes hold apart from methods: each holder, and then its key.
  Result<void> collect_inherited(Object* object, RootedValues& pairs) {
    constexpr int kMaxPrototypes = 3;
    Object* holder = object;
    for (int i = 0; i < kMaxPrototypes; ++i) {
      holder = holder->shape(vm_)->prototype();
      if (holder == nullptr || holder->is<Proxy>() || is_builtin_prototype(vm_, holder)) break;
      RootedValues keys(vm_);
      TRY(holder->own_keys(vm_, keys));
      for (Value word : keys) {
        PropertyKey key = PropertyKey::from_word(word);
        if (key == Atom::constructor || TRY(own_property(object, key)) || std::ranges::count(pairs, word) > 0) continue;
        if (!is_callable(TRY(own_property(holder, key)).value)) pairs.insert(pairs.end(), {holder, word});
      }
    }
    return {};
  }

  // Absent for a module's export that is not initialized yet.
  Result<Property> own_property(Object* object, PropertyKey key) {
    Result<Property> property = object->get_own(vm_, key);
    if (!property.threw() || object->kind != CellKind::ModuleNamespace) return property;
    vm_.take_exception();
    return Property{};
  }

  Result<std::string> show_accessor(const Accessor& accessor, Object* receiver) {
    using enum InspectOptions::Getters;
    bool gets = !accessor.getter.is_undefined();
    bool sets = !accessor.setter.is_undefined();
    if (!gets) return sets ? paint("[Setter]", "special") : paint("undefined", "undefined");
    std::string label = sets ? "[Getter/Setter" : "[Getter";
    if (options_.getters != All && options_.getters != (sets ? WithSetter : WithoutSetter)) {
      return paint(label + ']', "special");
    }
    Result<Value> result = call_function(vm_, accessor.getter, receiver);
    TRY(vm_.poll());
    std::string text = TRY(show_indented(result.threw() ? vm_.take_exception() : result.value()));
    if (result.threw()) {
      text = "<Inspection threw (" + text + ")>";
    } else if (result.value().is_object()) {
      return TRY(paint(label + ']', "special")) + ' ' + text;
    }
    return TRY(paint(label + ':', "special")) + ' ' + text + TRY(paint("]", "special"));
  }

  Result<std::string> show_property(Property property, Object* receiver, size_t indentation = 2) {
    if (!property) return paint("<uninitialized>", "special");
    if (property.is_accessor()) return show_accessor(property.accessor(), receiver);
    return show_indented(property.value, indentation);
  }

  Result<void> add_property(Object* holder, Object* receiver, PropertyKey key, Listing& listing) {
    Property property = TRY(own_property(holder, key));
    // To a program an error's stack is data, though it is worded on demand.
    if (key == Atom::stack && property.is_accessor() && property.accessor().getter.is_kind(CellKind::NativeFunction)) {
      property = {TRY(holder->get(vm_, key)), static_cast<Attributes>(property.attributes & ~kAccessor)};
    }
    bool may_hang = options_.is_packed && listing.close == '}';
    std::string entry = TRY(show_key(vm_, key, !property || property.is_enumerable(), options_));
    std::string value = TRY(show_property(property, receiver, may_hang ? 3 : 2));
    bool hangs = may_hang && static_cast<double>(display_width(value)) > options_.break_length;
    entry.append(hangs ? ":\n" : ":").append(hangs ? indentation_ + 3 : 1, ' ').append(value);
    listing.entries.push_back(std::move(entry));
    if (listing.grid == Listing::Grid::AlignRight) listing.grid = Listing::Grid::AlignLeft;
    return {};
  }

  bool has_contents(Object* object, const ClassName& name) const {
    if (name.appearance == Appearance::TypedArray && options_.show_hidden) return true;
    if (name.appearance == Appearance::Array || name.appearance == Appearance::TypedArray ||
        name.appearance == Appearance::Table) {
      return item_count(object) > 0;
    }
    return name.appearance == Appearance::TableIterator || object->is<ArrayBuffer>() || object->is<Promise>() ||
           object->is<WeakMap>() || object->is<WeakSet>() || object->kind == CellKind::DataView;
  }

  // Lists what the object holds apart from properties.
  Result<void> add_contents(Object* object, const ClassName& name, Listing& listing) {
    if (!has_contents(object, name)) return {};
    switch (object->kind) {
      case CellKind::Array:
        return add_elements(static_cast<Array*>(object), listing);
      case CellKind::TypedArray:
        return add_elements(static_cast<TypedArray*>(object), listing);
      case CellKind::Map:
        return add_members(*static_cast<Map*>(object), listing);
      case CellKind::Set:
        return add_members(*static_cast<Set*>(object), listing);
      case CellKind::MapIterator:
        return add_remaining(*static_cast<TableIterator<Map>*>(object), listing);
      case CellKind::SetIterator:
        return add_remaining(*static_cast<TableIterator<Set>*>(object), listing);
      case CellKind::WeakMap:
      case CellKind::WeakSet:
        return add_weak_members(*static_cast<WeakTable*>(object), listing);
      case CellKind::DataView:
        return add_getters(object, Intrinsic::DataViewPrototype, {"byteLength", "byteOffset", "buffer"}, listing);
      case CellKind::Promise:
        return add_state(*static_cast<Promise*>(object), listing);
      default:
        return add_bytes(*static_cast<ArrayBuffer*>(object), listing);
    }
  }

  Result<void> add_elements(Array* array, Listing& listing) {
    RootedValues indexes(vm_);
    uint32_t length = array->length();
    bool is_dense = length == array->dense_length();
    if (!is_dense) sparse_indexes(vm_, array, indexes);
    auto next_index = [&](uint32_t from) {
      if (is_dense) {
        while (from < length && array->dense_element(from).is_empty()) ++from;
        return from;
      }
      auto found = std::ranges::lower_bound(indexes, PropertyKey::from_index(from).word().bits(), {}, &Value::bits);
      return found == indexes.end() ? length : PropertyKey::from_word(*found).as_index();
    };
    uint32_t next = 0;
    bool all_numbers = true;
    for (size_t count = limit(length); next < length && listing.entries.size() < count;) {
      Property element;
      if (uint32_t index = next_index(next); index > next) {
        listing.entries.push_back(TRY(paint('<' + count_of(index - next, "empty item") + '>', "undefined")));
        next = index;
      } else {
        element = TRY(array->get_own(vm_, PropertyKey::from_index(next++)));
        listing.entries.push_back(TRY(show_property(element, array)));
      }
      all_numbers = all_numbers && element && (element.value.is_number() || element.value.is_bigint());
    }
    add_remainder(length - next, listing);
    listing.grid = all_numbers ? Listing::Grid::AlignRight : Listing::Grid::AlignLeft;
    return {};
  }

  Result<void> add_elements(TypedArray* array, Listing& listing) {
    for (size_t i = 0; i < limit(array->length); ++i) listing.entries.push_back(TRY(show(array->get(vm_, i))));
    add_remainder(array->length - limit(array->length), listing);
    listing.grid = options_.show_hidden ? Listing::Grid::AlignLeft : Listing::Grid::AlignRight;
    if (!options_.show_hidden) return {};
    shows_bytes_ = false;
    Result<void> added = add_getters(array, prototype_of(array->type),
                                     {"BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset", "buffer"}, listing);
    shows_bytes_ = true;
    return added;
  }

  Result<void> add_getters(Object* object, Intrinsic prototype, std::initializer_list<const char*> names,
                           Listing& listing) {
    for (const char* name : names) {
      std::string label = TRY(paint(fmt::format("[{}]", name), "string"));
      listing.entries.push_back(label + ": " + TRY(show_indented(TRY(builtin_getter(vm_, prototype, name, object)))));
    }
    return {};
  }

  Result<void> add_member(Value key, Value value, Listing& listing) {
    std::string entry = TRY(show_indented(key));
    if (!value.is_empty()) entry.append(" => ").append(TRY(show_indented(value)));
    listing.entries.push_back(std::move(entry));
    return {};
  }

  template <typename Table>
  Result<void> add_members(const Table& table, Listing& listing) {
    size_t count = table.size();
    typename Table::Cursor cursor;
    while (listing.entries.size() < limit(count)) {
      const Value* member = table.next(cursor);
      if (member == nullptr) return {};  // Showing a member ran code that emptied the table.
      TRY(add_member(member[0], Table::kHasValues ? member[1] : Value::empty(), listing));
    }
    add_remainder(count - listing.entries.size(), listing);
    return {};
  }

  template <typename Table>
  Result<void> add_remaining(const TableIterator<Table>& iterator, Listing& listing) {
    bool gives_pairs = iterator.iteration == IterationKind::Entries;
    listing.open = fmt::format("[{} {}] {{", Table::kHasValues ? "Map" : "Set", gives_pairs ? "Entries" : "Iterator");
    RootedValues members(vm_);
    typename Table::Cursor cursor = iterator.cursor;
    while (const Value* member = iterator.table != nullptr ? iterator.table->next(cursor) : nullptr) {
      members.insert(members.end(), {member[0], member[Table::kHasValues]});
    }
    size_t count = members.size() / 2;
    for (size_t i = 0; i < limit(count); ++i) {
      std::span<const Value> pair(&members[2 * i], 2);
      Value item = gives_pairs ? Array::create(vm_, pair) : pair[iterator.iteration == IterationKind::Values];
      TRY(add_member(item, Value::empty(), listing));
    }
    add_remainder(count - limit(count), listing);
    return {};
  }

  Result<void> add_weak_members(const WeakTable& table, Listing& listing) {
    if (!options_.show_hidden) {
      listing.entries.push_back(TRY(paint("<items unknown>", "special")));
      return {};
    }
    RootedValues members(vm_);
    for (const WeakTable::Entry& entry : table.slots()) {
      if (entry.key != nullptr)
        members.insert(members.end(), {entry.key, table.is<WeakMap>() ? entry.value : Value::empty()});
    }
    size_t count = members.size() / 2;
    for (size_t i = 0; i < limit(count); ++i) TRY(add_member(members[2 * i], members[2 * i + 1], listing));
    std::ranges::sort(listing.entries);
    add_remainder(count - limit(count), listing);
    return {};
  }

  static void add_remainder(size_t count, Listing& listing) {
    if (count > 0) listing.entries.push_back("... " + count_of(count, "more item"));
  }

  Result<void> add_bytes(ArrayBuffer& buffer, Listing& listing) {
    std::string bytes;
    size_t shown = limit(buffer.byte_length);
    for (size_t i = 0; i < shown; ++i) bytes += fmt::format("{}{:02x}", i > 0 ? " " : "", buffer.data[i]);
    if (shown < buffer.byte_length) bytes += " ... " + count_of(buffer.byte_length - shown, "more byte");
    if (buffer.is_detached()) {
      listing.entries.push_back(TRY(paint("(detached)", "special")));
    } else if (shows_bytes_) {
      listing.entries.push_back(TRY(paint("[Uint8Contents]", "special")) + ": <" + bytes + '>');
    }
    Intrinsic prototype = buffer.is_shared() ? Intrinsic::SharedArrayBufferPrototype : Intrinsic::ArrayBufferPrototype;
    return add_getters(&buffer, prototype, {"byteLength"}, listing);
  }

  Result<void> add_state(const Promise& promise, Listing& listing) {
    std::string entry = TRY(promise.is_pending() ? paint("<pending>", "special") : show_indented(promise.result()));
    listing.entries.push_back(promise.is_rejected() ? TRY(paint("<rejected>", "special")) + ' ' + entry : entry);
    return {};
  }

  Vm& vm_;
  InspectOptions options_;
  RootedValues path_;    // The objects being shown, outermost first.
  RootedValues cycles_;  // Those that were found inside themselves.
  size_t level_ = 0;
  size_t latest_level_ = 0;  // Of the object that was opened last.
  size_t indentation_ = 0;
  bool shows_bytes_ = true;  // Not for the buffer of a typed array, whose elements were just shown.
  std::vector<size_t> bytes_by_level_;
};

}  // namespace

Result<std::string> inspect(Vm& vm, Value value, const InspectOptions& options) {
  return value.is_object() ? Inspector(vm, options).show(value) : show_primitive(vm, value, options);
}

Result<std::string> inspect(Vm& vm, Value value) { return inspect(vm, value, TRY(InspectOptions::create(vm))); }

}  // namespace retrace::host
