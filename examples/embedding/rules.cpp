// rules [CACHE_DIRECTORY] prices orders by rules that others write in JavaScript. A rule that throws, runs for ever or
// hoards memory is reported and dropped, and the others go on.
#include <retrace/retrace.h>

#include <chrono>
#include <iostream>
#include <map>

namespace {

struct Order {
  double total() const { return subtotal * (1 - discount); }
  retrace::Result<void> apply_discount(double fraction, const std::string& reason) {
    if (!(fraction >= 0 && discount + fraction <= 0.5)) return retrace::Error("Over half price off", "RangeError");
    discount += fraction;
    reasons.push_back(reason);
    return {};
  }

  std::string customer;
  double subtotal = 0;
  double discount = 0;
  std::vector<std::string> reasons{};
};

// A real host would read these from its database.
const std::map<std::string, std::string> kModules{
    {"tiers", "export const tiers = [[500, 0.1], [100, 0.05]];"},
    {"bulk", R"js(import { tiers } from "tiers";
export default function (order) {
  const tier = tiers.find(([least]) => order.subtotal >= least);
  if (tier) order.applyDiscount(tier[1], "bulk");
})js"},
    {"loyalty", R"js(export default async function (order) {
  let points = 0;
  for (let day = 0; day < 3650; day++) points += pointsOn(day);
  if (points > 1000 && await isMember(order.customer)) order.applyDiscount(0.02, "loyalty");
})js"},
    {"generous", "export default order => order.applyDiscount(0.9, 'sale');"},
    {"endless", "export default () => { for (;;); };"},
    {"hoarding", "export default () => { const all = []; for (;;) all.push(new Array(1000).fill(0)); };"},
};

retrace::Realm create_sandbox(retrace::Engine& engine) {
  retrace::Realm realm = engine.create_realm();
  realm.define_class<Order>("Order")
      .property("customer", &Order::customer)
      .property("subtotal", &Order::subtotal)
      .method("applyDiscount", &Order::apply_discount);
  realm.define("pointsOn", [](int day) { return day % 7 < 5 ? 0.5 : 1.0; });
  realm.define("isMember", [](std::string_view customer) { return customer == "Ada"; });
  realm.set_module_loader({.load = [](const std::string& name) -> retrace::Result<std::string> {
    auto found = kModules.find(name);
    if (found == kModules.end()) return retrace::Error("There is no rule named " + name);
    return found->second;
  }});
  return realm;
}

retrace::Result<retrace::Value> load_rule(retrace::Engine& engine, const std::string& name) {
  retrace::Result<retrace::Value> module = create_sandbox(engine).import(name);
  return module ? module->get("default") : module;
}

retrace::Result<void> run_rule(const retrace::Result<retrace::Value>& rule, const std::shared_ptr<Order>& order) {
  retrace::Result<retrace::Value> outcome = rule ? rule->call(order) : rule;
  return outcome ? outcome->await<void>() : outcome.error();
}

}  // namespace

int main(int argc, char** argv) {
  retrace::Engine engine({.heap_limit = retrace::mebibytes(8),
                          .time_limit = std::chrono::seconds(1),
                          .cache_directory = argc > 1 ? argv[1] : ""});
  std::map<std::string, retrace::Result<retrace::Value>> rules;
  for (const char* name : {"bulk", "endless", "generous", "hoarding", "loyalty"})
    rules.emplace(name, load_rule(engine, name));

  for (const Order& given : {Order{"Ada", 600}, Order{"Grace", 120}, Order{"Edsger", 20}}) {
    auto order = std::make_shared<Order>(given);
    std::erase_if(rules, [&](const auto& rule) {
      retrace::Result<void> applied = run_rule(rule.second, order);
      if (!applied) std::cout << "Dropped '" << rule.first << "': " << applied.error().message() << '\n';
      return !applied;
    });
    std::cout << order->customer << " pays " << order->total();
    for (const std::string& reason : order->reasons) std::cout << " [" << reason << ']';
    std::cout << '\n';
  }
}
