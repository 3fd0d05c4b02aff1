#include "runtime/observer.h"

#include "runtime/vm.h"

namespace retrace {

void count_setback(Vm& vm, std::string_view counter, CodePosition position) {
  vm.stats.count(counter);
  if (vm.observer != nullptr) vm.observer->on_setback(counter, position);
}

void count_rejection(Vm& vm, std::string_view counter, const Source& source) {
  vm.stats.count(counter);
  if (vm.observer != nullptr) vm.observer->on_pack_rejected(counter, source);
}

}  // namespace retrace
