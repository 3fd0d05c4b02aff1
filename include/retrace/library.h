// What the templates call in the compiled library. None of it is for programs to use.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "retrace/realm.h"

namespace retrace::api::detail {

Error mismatch(const Value& value, std::string_view expected);
Error out_of_range(std::string_view number);
Result<Realm> realm_of(const Value& object);

Result<Value> make_string(const Realm& realm, std::string_view text);
Result<Value> make_array(const Realm& realm, std::span<const Value> elements);
Result<void> define_property(const Value& object, std::string_view key, const Value& value);
Result<void> define_global(const Realm& realm, std::string_view name, const Value& value);
Result<std::string> read_string(const Value& value);
Result<std::vector<Value>> read_elements(const Value& array);
Result<std::vector<std::pair<std::string, Value>>> read_entries(const Value& object);

Result<Value> evaluate(const Realm& realm, std::string_view source, std::string_view name);
void set_module_loader(const Realm& realm, ModuleLoader functions);
Result<Value> get(const Value& object, std::string_view key);
Result<void> set(const Value& object, std::string_view key, const Value& value);
Result<Value> call(const Value& function, std::span<const Value> arguments);
Result<Value> call_method(const Value& object, std::string_view key, std::span<const Value> arguments);
Result<Value> construct(const Value& constructor, std::span<const Value> arguments);
Result<Value> await(const Value& value);

enum class Element : uint8_t { Byte, Int8, Uint8, Int16, Uint16, Int32, Uint32, Float, Double, Int64, Uint64 };
Result<Value> share(const Realm& realm, Element type, std::span<std::byte> bytes, std::shared_ptr<void> owner);
Result<std::span<std::byte>> view(const Value& value, Element type);

// A C++ function as the engine sees it. Each entry gives the result, or what one of the `fail` functions gave.
struct Binding {
  enum class Unboxed : uint16_t { None, Double, Int32, Boolean };
  static constexpr unsigned kBitsPerType = 2, kMaxUnboxed = 8, kMaxUnboxedIntegers = 5;

  Word succeed(const Value& result) { return Access::core(result) == nullptr ? Access::word(result) : admit(result); }
  Word fail(const Error& error);
  Word fail(const Error& error, size_t slot);  // In converting that slot.
  Value hold(Word word) const;
  Realm realm() const;

  Word (*entry)(Binding&, const Word* slots, uint32_t count) = nullptr;  // Slot 0 is `this`, and is not counted.
  void (*unboxed_entry)() = nullptr;                                     // Word (Binding&, parameters...), or null.
  uint16_t signature = 0;                                                // Of that.
  uint32_t length = 0;
  std::string name;
  Core* core = nullptr;

 private:
  Word admit(const Value& result);
};
Result<Value> make_function(const Realm& realm, std::shared_ptr<Binding> binding);

using ClassId = const void*;
enum class Member : uint8_t { Constructor, Method, Getter, Setter, Static };
void define_class(const Realm& realm, ClassId id, std::string_view name);
void define_member(const Realm& realm, ClassId id, Member member, std::shared_ptr<Binding> binding);
Result<Value> make_instance(const Realm& realm, ClassId id, std::shared_ptr<void> object, size_t size);
Result<const std::shared_ptr<void>*> read_instance(const Value& value, ClassId id);

}  // namespace retrace::api::detail
