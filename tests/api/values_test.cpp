#include "api/embedded.h"

namespace {
struct Point {
  double x, y;
};
}  // namespace

template <>
struct retrace::Convert<Point> {
  static Result<Value> to_js(const Realm& realm, Point point) { return realm.make(std::vector{point.x, point.y}); }
  static Result<Point> from_js(const Value& value) {
    Result<std::vector<double>> pair = value.as<std::vector<double>>();
    if (!pair) return pair.error();
    return Point{pair->at(0), pair->at(1)};
  }
};

namespace retrace::test {
namespace {

using Values = Embedded;

TEST_F(Values, ConvertExactlyOrNotAtAll) {
  EXPECT_EQ(*realm.evaluate<int>("6 / 1.5"), 4);
  EXPECT_EQ(*realm.evaluate<uint64_t>("2 ** 53 - 1"), (uint64_t{1} << 53) - 1);
  EXPECT_EQ(*realm.evaluate<std::string>("'é\\0\\ud800'"), std::string("é\0\uFFFD", 6));
  EXPECT_EQ(realm.evaluate<uint8_t>("256").error().message(), "Expected an integer from 0 to 255, but got 256");
  for (const char* source : {"1.5", "NaN", "2 ** 53", "'1'", "true", "1n"})
    EXPECT_FALSE(realm.evaluate<int64_t>(source)) << source;
  EXPECT_FALSE(realm.evaluate<bool>("0"));
  EXPECT_EQ(realm.make(int64_t{1} << 53).error().name(), "RangeError");
  EXPECT_EQ(*Value(std::bit_cast<double>(~uint64_t{0})).to_string(), "NaN");
}

TEST_F(Values, ConvertContainersAndOwnTypes) {
  using Table = std::map<std::string, std::vector<std::optional<int>>>;
  Table table{{"__proto__", {1, std::nullopt}}, {"7", {}}};
  realm.define("table", table);
  EXPECT_EQ(*realm.global().get("table")->to_json(), R"({"7":[],"__proto__":[1,null]})");
  EXPECT_EQ(*realm.evaluate<Table>("table"), table);
  EXPECT_EQ(*realm.parse_json(R"({"a":[2]})")->as<Table>(), (Table{{"a", {2}}}));
  realm.define("flip", [](Point point) { return Point{point.y, point.x}; });
  EXPECT_EQ(run("flip([1, 2])"), "2,1");
}

TEST_F(Values, AreReadWrittenAndCalled) {
  Value map = *realm.global().get("Map")->construct();
  ASSERT_TRUE(map.call_method("set", "key", 3));
  EXPECT_EQ(*map.get<int>("size"), 1);
  ASSERT_TRUE(map.set("twice", [](int number) { return 2 * number; }));
  EXPECT_EQ(*map.call_method<int>("twice", 21), 42);
  EXPECT_EQ(*realm.evaluate("(a, b) => a + b")->call<std::string>("n", 1.5), "n1.5");
  EXPECT_EQ(map.call().error().name(), "TypeError");
  EXPECT_EQ(Value(1).get("x").error().message(), "Expected an object, but got 1");
  EXPECT_FALSE(realm.evaluate("Object.freeze({})")->set("x", 1));
}

TEST_F(Values, SurviveCollectionWhereverTheyAre) {
  std::vector<Value> kept;
  for (int index = 0; index < 2000; ++index) {
    Value object = *realm.evaluate("({ text: 'n'.repeat(40) + " + std::to_string(index) + " })");
    if (index % 2 == 0) kept.push_back(object);
  }
  engine.collect_garbage();
  run("for (let i = 0; i < 1e5; i++) globalThis.last = { text: 'other' + i }");
  for (size_t index = 0; index < kept.size(); ++index)
    ASSERT_EQ(*kept[index].get<std::string>("text"), std::string(40, 'n') + std::to_string(2 * index));
}

TEST_F(Values, MayOutliveTheirEngineButNotCrossToAnother) {
  Value foreign;
  {
    Engine other;
    foreign = *other.create_realm().evaluate("[1]");
    EXPECT_EQ(realm.define("x", foreign).error().message(), "The value belongs to another engine");
    realm.define("smuggle", [&] { return foreign; });
    EXPECT_EQ(run("smuggle()"), "TypeError: The value belongs to another engine");
  }
  EXPECT_EQ(Value(foreign).type(), Type::Undefined);
  EXPECT_EQ(foreign.get("length").error().message(), "The engine has been destroyed");
}

TEST_F(Values, RealmsAreApartAndHaveNoInputOrOutput) {
  run("Array.prototype.marked = true");
  Realm other = engine.create_realm();
  EXPECT_FALSE(*other.evaluate<bool>("'marked' in []"));
  EXPECT_TRUE(*other.evaluate("list => list instanceof Array")->call<bool>(std::vector{1}));
  EXPECT_EQ(run("['console', 'require', 'process', 'setTimeout', 'print'].some(name => name in globalThis)"), "false");
  EXPECT_EQ(realm.import("fs").error().message(), "Cannot import 'fs': there is no module loader");
}

TEST_F(Values, ErrorsHaveTheirPlaceAndStack) {
  Error error = realm.evaluate("function fail() {\n  throw new RangeError('far');\n}\nfail()", "app.js").error();
  EXPECT_EQ(error.stack(), "RangeError: far\n    at fail (app.js:2:9)\n    at app.js:4:1");
  EXPECT_EQ(error.file() + ":" + std::to_string(error.line()), "app.js:2");
  EXPECT_EQ(*error.thrown().get<std::string>("message"), "far");
  EXPECT_EQ(realm.evaluate("\xEF\xBB\xBF\r\nlet 1").error().line(), 2U);
  EXPECT_EQ(run("throw 'plain'"), ": plain");
  EXPECT_EQ(run("throw { get name() { throw 1; }, message: 'odd' }"), ": odd");
}

TEST_F(Values, BuffersAreNotCopied) {
  auto samples = std::make_shared<std::vector<float>>(4, 1.5F);
  realm.define("samples", *realm.share(std::span(*samples), samples));
  run("samples[1] = samples[0] * 2; var moved = new Float32Array(samples.buffer.transfer()); delete "
      "globalThis.samples");
  engine.collect_garbage();
  EXPECT_EQ((*samples)[1], 3);
  EXPECT_EQ(samples.use_count(), 2);
  EXPECT_EQ(realm.evaluate("moved")->view<float>()->data(), samples->data());
  EXPECT_FALSE(realm.evaluate("moved")->view<int32_t>());
  EXPECT_EQ(*realm.share(std::vector<double>())->get<int>("length"), 0);

  realm.define("count", [](std::span<const std::byte> bytes, const std::vector<int>&) { return bytes.size(); });
  EXPECT_EQ(run("count(moved, [])"), "16");
  EXPECT_EQ(run("count(moved, Object.defineProperty([], 0, { get: () => (moved.buffer.transfer(0), 1) }))"), "0");
}

TEST_F(Values, PromisesSettleWhenJobsRun) {
  Resolver first = *realm.make_promise(), second = *realm.make_promise();
  Value doubler = *realm.evaluate("async promise => 2 * await promise");
  Value doubled = *doubler.call(first.promise());
  EXPECT_FALSE(doubled.await());
  first.resolve(21);
  EXPECT_TRUE(doubled.is_pending());
  EXPECT_EQ(*doubled.await<int>(), 42);

  second.reject(Error("no", "TypeError"));
  EXPECT_EQ(doubler.call(second.promise())->await().error().name(), "TypeError");
  EXPECT_TRUE(realm.run_jobs());
  run("Promise.reject(new Error('lost'))");
  EXPECT_EQ(realm.run_jobs().error().message(), "lost");
  EXPECT_TRUE(realm.run_jobs());
  realm.define("drain", [&] { return realm.run_jobs(); });
  EXPECT_EQ(run("drain()"), "TypeError: Jobs cannot run while a script is running");
}

TEST_F(Values, ModulesComeFromTheLoader) {
  std::map<std::string, std::string> files{
      {"/a", "import b from './b' with { type: 'json' }; export const a = import.meta.url + await b.n;"},
      {"/b", R"({"n": 7})"}};
  realm.set_module_loader(
      {.load = [&](const std::string& name) { return files.at(name); },
       .resolve = [](std::string_view specifier, std::string_view) { return std::string(specifier.substr(1)); }});
  EXPECT_EQ(*realm.evaluate_module("export { a as b } from './a'", "main")->get<std::string>("b"), "/a7");
  EXPECT_EQ(*realm.evaluate("import('./a')")->await()->get<std::string>("a"), "/a7");
  EXPECT_EQ(realm.import("./absent").error().message(), "map::at");
  EXPECT_EQ(realm.evaluate_module("import { n } from './b' with { type: 'json' }", "named").error().name(),
            "SyntaxError");
  EXPECT_EQ(realm.evaluate_module("await 0; null.x", "failing").error().name(), "TypeError");
}

}  // namespace
}  // namespace retrace::test
