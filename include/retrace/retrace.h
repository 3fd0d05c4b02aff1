// Retrace's embedding API. Include this header alone; docs/embedding.md is the guide.
//
//   retrace::Engine engine;
//   retrace::Realm realm = engine.create_realm();
//   realm.define("greet", [](std::string name) { return "Hello, " + name + "!"; });
//   retrace::Result<std::string> greeting = realm.evaluate<std::string>("greet('world')");
#pragma once

#include "retrace/bind.h"
#include "retrace/class.h"
#include "retrace/convert.h"
#include "retrace/engine.h"
#include "retrace/realm.h"
#include "retrace/result.h"
#include "retrace/value.h"

// The engine has a Value and a Realm of its own, from which the inner namespace keeps these apart.
namespace retrace {
using namespace api;
}
