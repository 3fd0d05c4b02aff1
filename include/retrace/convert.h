// Conversions between C++ and JavaScript. Each is exact or gives an error: nothing is coerced, rounded or truncated,
// except a number that becomes a float.
#pragma once

#include <array>
#include <limits>
#include <map>
#include <optional>
#include <unordered_map>

#include "retrace/library.h"

namespace retrace {

namespace api::detail {
template <typename T>
struct Builtin;
}

// Specialize this for a type of your own, with either or both of:
//   static Result<Value> to_js(const Realm& realm, const T& value);
//   static Result<T> from_js(const Value& value);
template <typename T>
struct Convert : api::detail::Builtin<T> {};

}  // namespace retrace

namespace retrace::api::detail {

template <typename T>
inline constexpr bool kIsResult = false;
template <typename T>
inline constexpr bool kIsResult<Result<T>> = true;

template <typename T>
concept Function = std::is_function_v<std::remove_pointer_t<T>> || requires { &T::operator(); };

// These need no realm.
template <typename T>
concept Immediate = std::is_arithmetic_v<T> || std::same_as<T, std::nullptr_t> || std::same_as<T, Value>;

template <typename F>
std::shared_ptr<Binding> bind_function(std::string_view name, F function);

// `realm` gives a Result<Realm>, and is called only if one is needed.
template <typename T>
Result<Value> to_js(const auto& realm, T&& value, std::string_view name = {}) {
  using Plain = std::decay_t<T>;
  if constexpr (Immediate<Plain>) {
    return Builtin<Plain>::to_js(std::forward<T>(value));
  } else if constexpr (kIsResult<Plain>) {
    if (!value) return value.error();
    if constexpr (std::same_as<Plain, Result<void>>) {
      return Value();
    } else {
      return to_js(realm, *std::forward<T>(value));
    }
  } else {
    Result<Realm> target = realm();
    if (!target) return target.error();
    if constexpr (Function<Plain>) {
      return make_function(*target, bind_function<Plain>(name, std::forward<T>(value)));
    } else {
      return Convert<Plain>::to_js(*target, std::forward<T>(value));
    }
  }
}

template <typename T>
Result<T> from_js(Result<Value>&& value) {
  if constexpr (std::same_as<T, Value>) {
    return std::move(value);
  } else if constexpr (std::is_void_v<T>) {
    return value ? Result<void>() : value.error();
  } else {
    return value ? Convert<T>::from_js(*value) : value.error();
  }
}

// Converts the arguments of a call on `target`, and hands them to `use`.
template <typename T, typename... Given>
Result<T> with_arguments(const Value& target, const auto& use, Given&&... given) {
  std::array<Value, sizeof...(Given)> arguments;
  std::optional<Error> error;
  [[maybe_unused]] size_t index = 0;
  [[maybe_unused]] auto realm = [&] { return realm_of(target); };
  [[maybe_unused]] auto add = [&](Result<Value>&& value) {
    value ? void(arguments[index++] = std::move(*value)) : void(error = value.error());
    return !error;
  };
  if (!(add(to_js(realm, std::forward<Given>(given))) && ...)) return *error;
  return from_js<T>(use(arguments));
}

template <typename T>
inline char class_id;  // Its address tells the type, without RTTI.

// Any class that has no other conversion is one of Realm::define_class's. A T is copied; a pointer shares it.
template <typename T>
struct Builtin {
  static_assert(std::is_class_v<T>, "This type has no conversion. Specialize retrace::Convert.");
  static constexpr bool kIsBoundClass = true;

  static Result<Value> to_js(const Realm& realm, T value) {
    return make_instance(realm, &class_id<T>, std::make_shared<T>(std::move(value)), sizeof(T));
  }
  static Result<T> from_js(const Value& value) {
    auto object = read_instance(value, &class_id<T>);
    if (!object) return object.error();
    return *static_cast<const T*>((*object)->get());
  }
};

template <typename T>
struct Builtin<std::shared_ptr<T>> {
  static Result<Value> to_js(const Realm& realm, std::shared_ptr<T> object) {
    if (object == nullptr) return Value(nullptr);
    return make_instance(realm, &class_id<T>, std::move(object), sizeof(T));
  }
  static Result<std::shared_ptr<T>> from_js(const Value& value) {
    auto object = read_instance(value, &class_id<std::remove_const_t<T>>);
    if (!object) return object.error();
    return std::static_pointer_cast<T>(**object);
  }
};

template <>
struct Builtin<Value> {
  static Result<Value> to_js(Value value) { return value; }
  static Result<Value> from_js(const Value& value) { return value; }
};

template <>
struct Builtin<std::nullptr_t> {
  static Result<Value> to_js(std::nullptr_t) { return Value(nullptr); }
};

template <>
struct Builtin<bool> {
  static Result<Value> to_js(bool truth) { return Value(truth); }
  static Result<bool> from_js(const Value& value) {
    if ((Access::word(value) | 1) != kTrue) return mismatch(value, "a boolean");
    return Access::word(value) == kTrue;
  }
};

inline bool is_int32(const Value& value) { return Access::word(value) >= kNumberTag; }
inline bool is_number(const Value& value) { return (Access::word(value) & kNumberTag) != 0; }
inline double number_of(const Value& value) {
  Word word = Access::word(value);
  return is_int32(value) ? static_cast<int32_t>(word) : std::bit_cast<double>(word + kNumberTag);
}

template <std::floating_point T>
struct Builtin<T> {
  static Result<Value> to_js(T number) { return Value(static_cast<double>(number)); }
  static Result<T> from_js(const Value& value) {
    if (!is_number(value)) return mismatch(value, "a number");
    return static_cast<T>(number_of(value));
  }
};

template <std::integral T>
struct Builtin<T> {
  static constexpr int64_t kMaxSafe = (int64_t{1} << 53) - 1;
  static constexpr int64_t kMax = sizeof(T) < 8 ? static_cast<int64_t>(std::numeric_limits<T>::max()) : kMaxSafe;
  static constexpr int64_t kMin = sizeof(T) < 8 || std::is_unsigned_v<T> ? std::numeric_limits<T>::min() : -kMaxSafe;

  static Result<Value> to_js(T integer) {
    if (std::in_range<int32_t>(+integer)) return Value(static_cast<int32_t>(integer));
    if (std::cmp_less(+integer, kMin) || std::cmp_greater(+integer, kMax)) return out_of_range(std::to_string(integer));
    return Value(static_cast<double>(integer));
  }
  static Result<T> from_js(const Value& value) {
    if (is_int32(value)) {
      auto integer = static_cast<int32_t>(Access::word(value));
      if (integer >= kMin && integer <= kMax) return static_cast<T>(integer);
    } else if (is_number(value)) {
      double number = number_of(value);
      bool fits = number >= static_cast<double>(kMin) && number <= static_cast<double>(kMax);
      if (fits && static_cast<double>(static_cast<T>(number)) == number) return static_cast<T>(number);
    }
    return refuse(value);
  }
  [[gnu::cold]] static Error refuse(const Value& value) {
    return mismatch(value, "an integer from " + std::to_string(kMin) + " to " + std::to_string(kMax));
  }
};

template <>
struct Builtin<std::string_view> {
  static Result<Value> to_js(const Realm& realm, std::string_view text) { return make_string(realm, text); }
};
template <>
struct Builtin<const char*> {
  static Result<Value> to_js(const Realm& realm, const char* text) {
    return text != nullptr ? make_string(realm, text) : Value(nullptr);
  }
};
template <>
struct Builtin<std::string> : Builtin<std::string_view> {
  static Result<std::string> from_js(const Value& value) { return read_string(value); }
};

template <typename T>
struct Builtin<std::optional<T>> {
  static Result<Value> to_js(const Realm& realm, const std::optional<T>& value) {
    return value ? realm.make(*value) : Value();
  }
  static Result<std::optional<T>> from_js(const Value& value) {
    if (value.is_nullish()) return std::optional<T>();
    Result<T> present = value.as<T>();
    if (!present) return present.error();
    return std::optional<T>(std::move(*present));
  }
};

template <typename T>
struct Builtin<std::vector<T>> {
  static Result<Value> to_js(const Realm& realm, const std::vector<T>& list) {
    std::vector<Value> elements;
    elements.reserve(list.size());
    for (const T& item : list) {
      Result<Value> element = realm.make(item);
      if (!element) return element;
      elements.push_back(std::move(*element));
    }
    return make_array(realm, elements);
  }
  static Result<std::vector<T>> from_js(const Value& value) {
    Result<std::vector<Value>> elements = read_elements(value);
    if (!elements) return elements.error();
    std::vector<T> list;
    list.reserve(elements->size());
    for (const Value& element : *elements) {
      Result<T> item = element.as<T>();
      if (!item) return item.error();
      list.push_back(std::move(*item));
    }
    return list;
  }
};

template <typename Map>
struct BuiltinMap {
  static Result<Value> to_js(const Realm& realm, const Map& map) {
    Result<Value> object = realm.make_object();
    if (!object) return object;
    for (const auto& [key, item] : map) {
      Result<Value> value = realm.make(item);
      if (!value) return value;
      if (Result<void> defined = define_property(*object, key, *value); !defined) return defined.error();
    }
    return object;
  }
  static Result<Map> from_js(const Value& object) {
    auto entries = read_entries(object);
    if (!entries) return entries.error();
    Map map;
    for (auto& [key, value] : *entries) {
      auto item = value.template as<typename Map::mapped_type>();
      if (!item) return item.error();
      map.emplace(std::move(key), std::move(*item));
    }
    return map;
  }
};
template <typename T>
struct Builtin<std::map<std::string, T>> : BuiltinMap<std::map<std::string, T>> {};
template <typename T>
struct Builtin<std::unordered_map<std::string, T>> : BuiltinMap<std::unordered_map<std::string, T>> {};

template <typename Qualified, typename T = std::remove_const_t<Qualified>>
consteval Element element_of() {
  if constexpr (std::same_as<T, std::byte>) {
    return Element::Byte;
  } else if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
    return sizeof(T) == sizeof(float) ? Element::Float : Element::Double;
  } else {
    static_assert(std::integral<T> && !std::same_as<T, bool>, "No typed array has elements of this type.");
    using enum Element;
    constexpr Element kBySize[][2]{{Uint8, Int8}, {Uint16, Int16}, {Uint32, Int32}, {Uint64, Int64}};
    return kBySize[std::countr_zero(sizeof(T))][std::is_signed_v<T>];
  }
}

}  // namespace retrace::api::detail

// The members of Value and Realm that convert.
namespace retrace::api {

template <typename T>
Result<T> Value::as() const {
  return Convert<T>::from_js(*this);
}

template <typename T>
Result<std::span<T>> Value::view() const {
  Result<std::span<std::byte>> bytes = detail::view(*this, detail::element_of<T>());
  if (!bytes) return bytes.error();
  return std::span(reinterpret_cast<T*>(bytes->data()), bytes->size() / sizeof(T));
}

template <typename T>
Result<T> Value::get(std::string_view key) const {
  return detail::from_js<T>(detail::get(*this, key));
}

template <typename T>
Result<void> Value::set(std::string_view key, T&& value) const {
  Result<Value> converted = detail::to_js([&] { return detail::realm_of(*this); }, std::forward<T>(value), key);
  return converted ? detail::set(*this, key, *converted) : converted.error();
}

template <typename T, typename... Given>
Result<T> Value::call(Given&&... arguments) const {
  auto use = [&](std::span<const Value> values) { return detail::call(*this, values); };
  return detail::with_arguments<T>(*this, use, std::forward<Given>(arguments)...);
}

template <typename T, typename... Given>
Result<T> Value::call_method(std::string_view key, Given&&... arguments) const {
  auto use = [&](std::span<const Value> values) { return detail::call_method(*this, key, values); };
  return detail::with_arguments<T>(*this, use, std::forward<Given>(arguments)...);
}

template <typename T, typename... Given>
Result<T> Value::construct(Given&&... arguments) const {
  auto use = [&](std::span<const Value> values) { return detail::construct(*this, values); };
  return detail::with_arguments<T>(*this, use, std::forward<Given>(arguments)...);
}

template <typename T>
Result<T> Value::await() const {
  return detail::from_js<T>(detail::await(*this));
}

template <typename T>
Result<T> Realm::evaluate(std::string_view source, std::string_view name) const {
  return detail::from_js<T>(detail::evaluate(*this, source, name));
}

template <typename T>
Result<Value> Realm::make(T&& value) const {
  return detail::to_js([&] { return Result<Realm>(*this); }, std::forward<T>(value));
}

template <typename T>
Result<void> Realm::define(std::string_view name, T&& value) const {
  Result<Value> converted = detail::to_js([&] { return Result<Realm>(*this); }, std::forward<T>(value), name);
  return converted ? detail::define_global(*this, name, *converted) : converted.error();
}

template <typename T>
Result<Value> Realm::share(std::span<T> elements, std::shared_ptr<void> owner) const {
  return detail::share(*this, detail::element_of<T>(), std::as_writable_bytes(elements), std::move(owner));
}

template <typename T>
Result<Value> Realm::share(std::vector<T>&& elements) const {
  auto owner = std::make_shared<std::vector<T>>(std::move(elements));
  return share(std::span(*owner), owner);
}

}  // namespace retrace::api
