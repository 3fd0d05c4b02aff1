#pragma once

#include <gtest/gtest.h>
#include <retrace/retrace.h>

namespace retrace::test {

class Embedded : public testing::Test {
 protected:
  explicit Embedded(const EngineOptions& options = {}) : engine(options) {}

  // The script's value as text, or "Name: message".
  std::string run(std::string_view source) const {
    Result<Value> value = realm.evaluate(source);
    return value ? *value->to_string() : value.error().name() + ": " + value.error().message();
  }

  Engine engine;
  Realm realm = engine.create_realm();
};

}  // namespace retrace::test
