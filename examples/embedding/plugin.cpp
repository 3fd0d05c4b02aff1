// The engine inside a shared object, behind a C interface. plugin_host.cpp loads it.
#include <retrace/retrace.h>

#include <cmath>

extern "C" [[gnu::visibility("default")]] double calculate(const char* expression) {
  retrace::Engine engine;
  retrace::Realm realm = engine.create_realm();
  realm.define("gamma", [](double x) { return std::tgamma(x); });
  return realm.evaluate<double>(expression).value_or(NAN);
}
