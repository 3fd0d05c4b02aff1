#include "host/inspect.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/inspect_layout.h"
#include "host/inspect_names.h"
#include "runtime/array_buffer.h"
#include "runtime/conversions.h"
#include "runtime/errors.h"
#include "runtime/operations.h"
#include "runtime/ordered_table.h"
#include "runtime/promise.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"

namespace retrace::host {

namespace {

constexpr size_t kMaxItems = 100;
constexpr size_t kMaxLevelsOnLine = 3;

class Inspector {
 public:
  Inspector(Vm& vm, double depth) : vm_(vm), depth_(depth), path_(vm), cycles_(vm) {}

  Result<std::string> show(Value value) {
    if (!value.is_object()) return show_primitive(vm_, value, indentation());
    Object* object = value.as_object();
    while (object->is<Proxy>()) {
      object = static_cast<Proxy*>(object)->target;
      if (object == nullptr) return "<Revoked Proxy>";
    }
    if (std::ranges::count(path_, Value(object)) == 0) return show_object(object);
    if (cycle_number(object) == 0) cycles_.push_back(object);
    return fmt::format("[Circular *{}]", cycle_number(object));
  }

 private:
  size_t indentation() const { return 2 * path_.size(); }
  size_t cycle_number(Object* object) const {
    auto found = std::ranges::find(cycles_, Value(object));
    return found == cycles_.end() ? 0 : static_cast<size_t>(found - cycles_.begin()) + 1;
  }

  Result<std::string> show_object(Object* object) {
    TRY(vm_.check_stack());
    TRY(vm_.poll());
    ClassName name = TRY(ClassName::of(vm_, object));
    Listing listing = TRY(begin_listing(vm_, object, name));
    listing.base = indent_lines(listing.base, indentation());
    RootedValues keys(vm_);
    TRY(collect_keys(object, listing.base, keys));
    if (keys.empty() && !TRY(has_contents(object))) return lay_out(std::move(listing), indentation(), true);
    size_t level = path_.size();
    if (static_cast<double>(level) > depth_) return name.in_brackets();

    latest_level_ = level;
    path_.push_back(object);
    size_t shown_keys = TRY(add_contents(object, keys, listing));
    for (Value word : std::span(keys).subspan(shown_keys)) {
      PropertyKey key = PropertyKey::from_word(word);
      TRY(add_property(object, key, listing));
    }
    path_.pop_back();

    bool may_share_line = latest_level_ < level + kMaxLevelsOnLine;
    if (size_t number = cycle_number(object)) {
      listing.base = fmt::format("<ref *{}>{}{}", number, listing.base.empty() ? "" : " ", listing.base);
    }
    return lay_out(std::move(listing), indentation(), may_share_line);
  }

  // The enumerable keys, less those that `base` or the contents show anyway.
  Result<void> collect_keys(Object* object, std::string_view base, RootedValues& keys) {
    RootedValues all(vm_);
    if (object->is<TypedArray>() || object->kind == CellKind::StringObject) {
      object->ordinary_own_keys(vm_, all);
    } else {
      TRY(object->own_keys(vm_, all));
    }
    bool is_error = object->is<ErrorObject>();
    RootedValues hidden(vm_);  // Shown all the same, and last.
    for (Value word : all) {
      PropertyKey key = PropertyKey::from_word(word);
      Property property = TRY(own_property(object, key));
      bool is_shown = !property || property.is_enumerable();
      if (is_error && !is_shown && (key == Atom::cause || key == Atom::errors)) hidden.push_back(word);
      if (is_error && is_shown && (key == Atom::name || key == Atom::message || key == Atom::stack)) {
        is_shown = !property.value.is_string() ||
                   base.find(property.value.as_string()->view(vm_).to_utf8()) == std::string_view::npos;
      }
      if (is_shown) keys.push_back(word);
    }
    keys.insert(keys.end(), hidden.begin(), hidden.end());
    return {};
  }

  // Absent for a module's export that is not initialized yet.
  Result<Property> own_property(Object* object, PropertyKey key) {
    Result<Property> property = object->get_own(vm_, key);
    if (!property.threw() || object->kind != CellKind::ModuleNamespace) return property;
    vm_.take_exception();
    return Property{};
  }

  Result<std::string> show_property(Property property) {
    if (!property) return "<uninitialized>";
    if (!property.is_accessor()) return show(property.value);
    bool gets = !property.accessor().getter.is_undefined();
    bool sets = !property.accessor().setter.is_undefined();
    return gets && sets ? "[Getter/Setter]" : gets ? "[Getter]" : sets ? "[Setter]" : "undefined";
  }

  Result<void> add_property(Object* object, PropertyKey key, Listing& listing) {
    Property property = TRY(own_property(object, key));
    std::string name = TRY(show_key(vm_, key));
    if (property && !property.is_enumerable()) name = '[' + name + ']';
    listing.entries.push_back(name + ": " + TRY(show_property(property)));
    if (listing.grid == Listing::Grid::AlignRight) listing.grid = Listing::Grid::AlignLeft;
    return {};
  }

  Result<bool> has_contents(Object* object) {
    switch (object->kind) {
      case CellKind::Array:
      case CellKind::TypedArray:
      case CellKind::Map:
      case CellKind::Set:
        return item_count(object) > 0;
      case CellKind::ArrayBuffer:
      case CellKind::SharedArrayBuffer:
      case CellKind::Promise:
      case CellKind::WeakMap:
      case CellKind::WeakSet:
        return true;
      default:
        return false;
    }
  }

  // Lists what the object holds apart from properties. Gives how many of the keys that took care of.
  Result<size_t> add_contents(Object* object, std::span<const Value> keys, Listing& listing) {
    switch (object->kind) {
      case CellKind::Array:
        return add_elements(static_cast<Array*>(object), keys, listing);
      case CellKind::TypedArray:
        TRY(add_elements(static_cast<TypedArray*>(object), listing));
        break;
      case CellKind::Map:
        TRY(add_members(*static_cast<Map*>(object), listing));
        break;
      case CellKind::Set:
        TRY(add_members(*static_cast<Set*>(object), listing));
        break;
      case CellKind::ArrayBuffer:
      case CellKind::SharedArrayBuffer:
        add_bytes(*static_cast<ArrayBuffer*>(object), listing);
        break;
      case CellKind::Promise:
        listing.entries.push_back(TRY(show_state(*static_cast<Promise*>(object))));
        break;
      case CellKind::WeakMap:
      case CellKind::WeakSet:
        listing.entries.emplace_back("<items unknown>");
        break;
      default:
        break;
    }
    return 0U;
  }

  Result<size_t> add_elements(Array* array, std::span<const Value> keys, Listing& listing) {
    auto indices = static_cast<size_t>(std::ranges::partition_point(keys, &Value::is_int32) - keys.begin());
    uint32_t length = array->length();
    uint32_t next = 0;
    bool all_numbers = true;
    for (size_t seen = 0; next < length && listing.entries.size() < kMaxItems;) {
      uint32_t index = seen < indices ? PropertyKey::from_word(keys[seen]).as_index() : length;
      Property element;
      if (index > next) {
        listing.entries.push_back('<' + count_of(index - next, "empty item") + '>');
        next = index;
      } else {
        element = TRY(array->get_own(vm_, PropertyKey::from_index(index)));
        listing.entries.push_back(TRY(show_property(element)));
        ++seen, ++next;
      }
      all_numbers = all_numbers && element && (element.value.is_number() || element.value.is_bigint());
    }
    add_remainder(next < length ? length - next : 0, listing);
    listing.grid = all_numbers ? Listing::Grid::AlignRight : Listing::Grid::AlignLeft;
    return indices;
  }

  Result<void> add_elements(TypedArray* array, Listing& listing) {
    size_t shown = std::min(array->length, kMaxItems);
    for (size_t i = 0; i < shown; ++i) listing.entries.push_back(TRY(show(array->get(vm_, i))));
    add_remainder(array->length - shown, listing);
    listing.grid = Listing::Grid::AlignRight;
    return {};
  }

  template <typename Table>
  Result<void> add_members(const Table& table, Listing& listing) {
    size_t count = table.size();
    typename Table::Cursor cursor;
    while (listing.entries.size() < std::min(count, kMaxItems)) {
      const Value* member = table.next(cursor);
      if (member == nullptr) return {};  // Showing a member ran code that emptied the table.
      Value last = member[Table::kHasValues];
      std::string key = Table::kHasValues ? TRY(show(member[0])) + " => " : "";
      listing.entries.push_back(key + TRY(show(last)));
    }
    add_remainder(count - listing.entries.size(), listing);
    return {};
  }

  static void add_remainder(size_t count, Listing& listing) {
    listing.is_truncated = count > 0;
    if (count > 0) listing.entries.push_back("... " + count_of(count, "more item"));
  }

  static void add_bytes(const ArrayBuffer& buffer, Listing& listing) {
    std::string bytes;
    size_t shown = std::min(buffer.byte_length, kMaxItems);
    for (size_t i = 0; i < shown; ++i) bytes += fmt::format("{}{:02x}", i > 0 ? " " : "", buffer.data[i]);
    if (shown < buffer.byte_length) bytes += " ... " + count_of(buffer.byte_length - shown, "more byte");
    listing.entries.push_back(buffer.is_detached() ? "(detached)" : "[Uint8Contents]: <" + bytes + '>');
    listing.entries.push_back(fmt::format("[byteLength]: {}", buffer.byte_length));
  }

  Result<std::string> show_state(const Promise& promise) {
    if (promise.is_pending()) return "<pending>";
    return (promise.is_rejected() ? "<rejected> " : "") + TRY(show(promise.result()));
  }

  Vm& vm_;
  double depth_;
  RootedValues path_;        // The objects being shown, outermost first.
  RootedValues cycles_;      // Those that were found inside themselves.
  size_t latest_level_ = 0;  // Of the object that was opened last.
};

}  // namespace

Result<std::string> inspect(Vm& vm, Value value, double depth) { return Inspector(vm, depth).show(value); }

}  // namespace retrace::host
