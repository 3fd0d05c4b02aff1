// C++ functions that scripts call. The parameters and the result are converted by their types; an error in either, an
// Error that is returned and a C++ exception that is thrown all become a JavaScript exception.
//
// A function that takes only numbers and booleans gets a second entry, which compiled code calls with its arguments in
// registers. Both entries are the one template, so they cannot disagree.
#pragma once

#include <exception>
#include <tuple>

#include "retrace/convert.h"

namespace retrace::api {

// As the only parameter of a bound function, all that it was called with. Valid during that call.
class Arguments {
 public:
  Arguments(const detail::Binding& binding, const detail::Word* slots, uint32_t count)
      : binding_(binding), slots_(slots), count_(count) {}

  size_t size() const { return count_; }
  Value operator[](size_t index) const { return index < count_ ? at(slots_[index + 1]) : Value(); }
  Value receiver() const { return at(slots_[0]); }
  Realm realm() const { return binding_.realm(); }

 private:
  Value at(detail::Word word) const {
    return detail::is_in_heap(word) ? binding_.hold(word) : detail::Access::value(word);
  }

  const detail::Binding& binding_;
  const detail::Word* slots_;
  uint32_t count_;
};

namespace detail {

// An exception cannot unwind through the engine's frames.
[[gnu::always_inline]] inline auto catching(const auto& action, [[maybe_unused]] const auto& on_error)
    -> decltype(action()) {
#ifdef __cpp_exceptions
  try {
    return action();
  } catch (const Error& error) {
    return on_error(error);
  } catch (const std::exception& exception) {
    return on_error(Error(exception.what()));
  } catch (...) {
    return on_error(Error("A C++ exception was thrown"));
  }
#else
  return action();
#endif
}

// `hold` converts an argument. `pass` gives the parameter, once all have been converted.
template <typename T>
struct Parameter {
  static Result<T> hold(const Value& value) { return Convert<T>::from_js(value); }
  static T&& pass(T& held) { return std::move(held); }
};

template <typename T>
  requires(Convert<T>::kIsBoundClass)
struct Parameter<T> {
  static auto hold(const Value& value) { return read_instance(value, &class_id<T>); }
  static T& pass(const std::shared_ptr<void>* held) { return *static_cast<T*>(held->get()); }
};

template <>
struct Parameter<std::string_view> : Parameter<std::string> {};

// Converting a later argument may run a getter that detaches the buffer, so its address is taken last.
template <typename T>
struct Parameter<std::span<T>> {
  static Result<Value> hold(const Value& value) {
    Result<std::span<T>> elements = value.view<T>();
    return elements ? Result<Value>(value) : elements.error();
  }
  static std::span<T> pass(const Value& held) { return *held.view<T>(); }
};

template <typename T>
constexpr Binding::Unboxed kUnboxed = !std::is_arithmetic_v<T>                    ? Binding::Unboxed::None
                                      : std::same_as<T, bool>                     ? Binding::Unboxed::Boolean
                                      : std::floating_point<T>                    ? Binding::Unboxed::Double
                                      : std::same_as<T, int32_t> || sizeof(T) < 4 ? Binding::Unboxed::Int32
                                                                                  : Binding::Unboxed::Double;

template <typename T>
using UnboxedType = std::conditional_t<kUnboxed<T> == Binding::Unboxed::Double, double, int32_t>;

// With kIsMethod, the first parameter is `this`.
template <typename F, bool kIsMethod, typename Signature>
class Bound;

template <typename F, bool kIsMethod, typename R, typename... Declared>
class Bound<F, kIsMethod, std::function<R(Declared...)>> : public Binding {
 public:
  Bound(std::string_view function_name, F function) : function_(std::move(function)) {
    name = function_name;
    length = kTakesAll ? 0 : kCount - kIsMethod;
    entry = enter;
    if constexpr (kCanUnbox) {
      unboxed_entry = reinterpret_cast<void (*)()>(enter_unboxed);
      [[maybe_unused]] unsigned index = 0;
      ((signature |= static_cast<unsigned>(kUnboxed<std::decay_t<Declared>>) << kBitsPerType * index++), ...);
    }
  }

 private:
  static constexpr uint32_t kCount = sizeof...(Declared);
  static constexpr bool kTakesAll = kCount == 1 && (std::same_as<std::decay_t<Declared>, Arguments> && ...);
  static constexpr bool kCanUnbox =
      !kIsMethod && kCount <= kMaxUnboxed && (std::is_arithmetic_v<std::decay_t<Declared>> && ...) &&
      (0U + ... + (kUnboxed<std::decay_t<Declared>> != Unboxed::Double)) <= kMaxUnboxedIntegers;

  static Word enter(Binding& binding, const Word* slots, uint32_t count) {
    auto& self = static_cast<Bound&>(binding);
    Arguments arguments(binding, slots, count);
    return self.guarded([&] {
      if constexpr (kTakesAll) {
        return self.invoke(arguments);
      } else {
        return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
          return self.template convert<0>(std::forward_as_tuple(
              kIsMethod && kIndex == 0 ? arguments.receiver() : arguments[kIndex - kIsMethod]...));
        }(std::index_sequence_for<Declared...>());
      }
    });
  }

  static Word enter_unboxed(Binding& binding, UnboxedType<std::decay_t<Declared>>... unboxed) {
    auto& self = static_cast<Bound&>(binding);
    return self.guarded([&] { return self.template convert<0>(std::forward_as_tuple(unboxed...)); });
  }

  template <typename T>
  static auto hold(const Value& value) {
    return Parameter<T>::hold(value);
  }
  template <typename T>
  static Result<T> hold(UnboxedType<T>& unboxed) {
    if constexpr (std::floating_point<T> || std::same_as<T, int32_t> || std::same_as<T, bool>) {
      return static_cast<T>(unboxed);
    } else {
      return Parameter<T>::hold(Value(unboxed));
    }
  }

  // Converts the arguments from left to right, and stops at the first that does not fit.
  template <size_t kIndex>
  [[gnu::always_inline]] Word convert(const auto& arguments, auto&... held) {
    if constexpr (kIndex == kCount) {
      return invoke(Parameter<std::decay_t<Declared>>::pass(held)...);
    } else {
      auto next =
          hold<std::decay_t<std::tuple_element_t<kIndex, std::tuple<Declared...>>>>(std::get<kIndex>(arguments));
      return next ? convert<kIndex + 1>(arguments, held..., *next) : fail(next.error(), kIndex + !kIsMethod);
    }
  }

  [[gnu::always_inline]] Word invoke(auto&&... parameters) {
    if constexpr (std::is_void_v<R>) {
      function_(std::forward<decltype(parameters)>(parameters)...);
      return kUndefined;
    } else if constexpr (std::same_as<R, double> || std::same_as<R, int32_t> || std::same_as<R, bool>) {
      return Access::word(Value(function_(std::forward<decltype(parameters)>(parameters)...)));
    } else {
      Result<Value> result =
          to_js([&] { return Result<Realm>(realm()); }, function_(std::forward<decltype(parameters)>(parameters)...));
      return result ? succeed(*result) : fail(result.error());
    }
  }

  [[gnu::always_inline]] Word guarded(const auto& action) {
    return catching(action, [this](const Error& error) { return fail(error); });
  }

  F function_;
};

template <typename F>
using SignatureOf = decltype(std::function{std::declval<F>()});

template <typename F>
std::shared_ptr<Binding> bind_function(std::string_view name, F function) {
  return std::make_shared<Bound<F, false, SignatureOf<F>>>(name, std::move(function));
}

template <typename F>
std::shared_ptr<Binding> bind_method(std::string_view name, F function) {
  return std::make_shared<Bound<F, true, SignatureOf<F>>>(name, std::move(function));
}

}  // namespace detail

// A template, so that it is compiled with the program's setting for exceptions and not with the library's.
template <std::same_as<ModuleLoader> Loader>
void Realm::set_module_loader(Loader loader) const {
  auto protect = [](auto& function) {
    if (!function) return;
    function = [inner = std::move(function)](const auto&... arguments) {
      return detail::catching([&] { return inner(arguments...); }, std::identity());
    };
  };
  protect(loader.load);
  protect(loader.resolve);
  detail::set_module_loader(*this, std::move(loader));
}

}  // namespace retrace::api
