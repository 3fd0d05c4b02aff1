// Opening an ICU object takes a hundred times as long as using it, and `toLocaleString` asks for one at every call. So
// whatever ICU made or looked up is kept, under a key that spells all that it depends on.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "runtime/vm.h"

namespace retrace::intl {

class Cache : public Managed {
 public:
  static Cache& of(Vm& vm) { return vm.service<Cache>(Vm::Service::Intl); }

  // A key starts with a word that stands for T. `make` gives a std::unique_ptr<T>, which may be null.
  template <typename T>
  std::shared_ptr<T> get(std::string key, auto make) {
    if (auto known = entries_.find(key); known != entries_.end()) return std::static_pointer_cast<T>(known->second);
    std::shared_ptr<T> made = make();
    if (entries_.size() == kMaxEntries) entries_.clear();
    entries_.emplace(std::move(key), made);
    return made;
  }

  void trace(gc::Marker& marker) const {
    marker.mark(last_collator);
    marker.mark_word(last_collator_locales.get().bits());
  }

  std::string default_locale;  // Empty until asked for.
  // Of the last localeCompare with no options. A sort calls it too often to negotiate a locale each time.
  Field<Managed*> last_collator;
  Field<Value> last_collator_locales;

 private:
  static constexpr size_t kMaxEntries = 512;

  std::unordered_map<std::string, std::shared_ptr<void>> entries_;
};

}  // namespace retrace::intl
