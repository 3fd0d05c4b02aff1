// A C++ class that scripts use. Each instance holds a std::shared_ptr to its object, and drops it when it is collected.
//
//   realm.define_class<Account>("Account")
//       .constructor<std::string>()
//       .method("deposit", &Account::deposit)
//       .property("balance", &Account::balance);
#pragma once

#include "retrace/bind.h"

namespace retrace::api {

template <typename T>
class Class {
 public:
  // Without one, only C++ makes instances.
  template <typename... Parameters>
  Class& constructor() {
    auto make = [](Parameters... arguments) { return std::make_shared<T>(std::forward<Parameters>(arguments)...); };
    return add(detail::Member::Constructor, detail::bind_function(name_, make));
  }

  // A member function, or any function whose first parameter is a T&.
  Class& method(std::string_view name, auto function) {
    return add(detail::Member::Method, detail::bind_method(name, on_self(std::move(function))));
  }
  Class& static_method(std::string_view name, auto function) {
    return add(detail::Member::Static, detail::bind_function(name, std::move(function)));
  }

  // A data member or a getter, which scripts can only read.
  Class& property(std::string_view name, auto getter) {
    return add(detail::Member::Getter, detail::bind_method(name, on_self(std::move(getter))));
  }
  Class& property(std::string_view name, auto getter, auto setter) {
    property(name, std::move(getter));
    return add(detail::Member::Setter, detail::bind_method(name, on_self(std::move(setter))));
  }
  // A data member that scripts can assign too.
  template <typename Member, typename Base>
  Class& field(std::string_view name, Member Base::* member) {
    return property(name, member, [member](T& self, Member value) { self.*member = std::move(value); });
  }

 private:
  friend class Realm;
  Class(Realm realm, std::string_view name) : realm_(std::move(realm)), name_(name) {}

  Class& add(detail::Member member, std::shared_ptr<detail::Binding> binding) {
    detail::define_member(realm_, &detail::class_id<T>, member, std::move(binding));
    return *this;
  }

  template <typename R, typename Base, typename... Parameters>
  static auto on_self(R (Base::*function)(Parameters...)) {
    return [=](T& self, Parameters... rest) -> R { return (self.*function)(std::forward<Parameters>(rest)...); };
  }
  template <typename R, typename Base, typename... Parameters>
  static auto on_self(R (Base::*function)(Parameters...) const) {
    return [=](T& self, Parameters... rest) -> R { return (self.*function)(std::forward<Parameters>(rest)...); };
  }
  template <typename Member, typename Base>
    requires std::is_object_v<Member>
  static auto on_self(Member Base::* member) {
    return [=](T& self) -> const Member& { return self.*member; };
  }
  template <detail::Function F>
  static F on_self(F function) {
    return function;
  }

  Realm realm_;
  std::string name_;
};

template <typename T>
Class<T> Realm::define_class(std::string_view name) const {
  detail::define_class(*this, &detail::class_id<T>, name);
  return Class<T>(*this, name);
}

}  // namespace retrace::api
