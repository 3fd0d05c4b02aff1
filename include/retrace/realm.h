// A global object with its own built-ins. It has the language and nothing else: no console, no timers and no files.
// Copies are the same realm, which is collected when nothing refers to it or to its objects.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "retrace/value.h"

namespace retrace::api {

template <typename T>
class Class;

struct ModuleLoader {
  // The text of the module with this name: JavaScript, or JSON if it is imported `with { type: "json" }`.
  std::function<Result<std::string>(const std::string& name)> load{};
  // The one name of what `specifier` means in the script or module `referrer`. By default, the specifier itself.
  std::function<Result<std::string>(std::string_view specifier, std::string_view referrer)> resolve{};
};

// A promise for C++ to settle. Only the first call of either function counts.
class Resolver {
 public:
  Resolver(Value promise, Value resolve, Value reject)
      : promise_(std::move(promise)), resolve_(std::move(resolve)), reject_(std::move(reject)) {}

  const Value& promise() const { return promise_; }
  template <typename T = Value>
  Result<void> resolve(T&& value = {}) const {
    return resolve_.call<void>(std::forward<T>(value));
  }
  Result<void> reject(const Error& error) const;

 private:
  Value promise_, resolve_, reject_;
};

class Realm {
 public:
  const Value& global() const { return global_; }

  // Gives the script's last value. Text is UTF-8, and `name` is for stack traces.
  template <typename T = Value>
  [[nodiscard]] Result<T> evaluate(std::string_view source, std::string_view name = "<script>") const;

  template <std::same_as<ModuleLoader> Loader = ModuleLoader>
  void set_module_loader(Loader loader) const;  // Without one, nothing can be imported.
  // Both give the module's namespace, once it has run to its end. A realm runs the module of each name once.
  [[nodiscard]] Result<Value> import(std::string_view specifier) const;
  [[nodiscard]] Result<Value> evaluate_module(std::string_view source, std::string_view name) const;

  // Makes a global of a value, a function or a lambda.
  template <typename T>
  Result<void> define(std::string_view name, T&& value) const;
  // Makes a global constructor. From then on a T, or a std::shared_ptr<T>, can cross in either direction.
  template <typename T>
  Class<T> define_class(std::string_view name) const;

  template <typename T>
  [[nodiscard]] Result<Value> make(T&& value) const;
  [[nodiscard]] Result<Value> make_object() const;
  [[nodiscard]] Result<Resolver> make_promise() const;
  [[nodiscard]] Result<Value> parse_json(std::string_view text) const;
  // A typed array over the elements themselves. The engine drops `owner` once no script can reach them.
  template <typename T>
  [[nodiscard]] Result<Value> share(std::span<T> elements, std::shared_ptr<void> owner) const;
  template <typename T>
  [[nodiscard]] Result<Value> share(std::vector<T>&& elements) const;

  // Runs the engine's promise jobs until there are none. Gives the earliest rejection that has no handler, once.
  [[nodiscard]] Result<void> run_jobs() const;

 private:
  friend struct detail::Access;
  explicit Realm(Value global) : global_(std::move(global)) {}

  Value global_;
};

inline Realm detail::Access::realm(Value global) { return Realm(std::move(global)); }

}  // namespace retrace::api
