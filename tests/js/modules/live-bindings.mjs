import counter, { count, increment } from "./fixtures/counter.mjs";
import * as all from "./fixtures/reexports.mjs";
import settings from "./fixtures/settings.json" with { type: "json" };

increment();
assertEqual([count, all.count, all.inner.count, all["not a name"], counter.name], [1, 1, 1, 1, "default"]);
assertEqual(Reflect.ownKeys(all), ["count", "increment", "inner", "not a name", "self", Symbol.toStringTag]);
assert(all.self === all && all === (await import("./fixtures/reexports.mjs")));
assertThrows(() => (all.count = 2), TypeError);
assertEqual(settings.sizes, [1, 2]);
assert(settings === (await import("./fixtures/settings.json", { with: { type: "json" } })).default);
assert(import.meta.url.endsWith("/live-bindings.mjs"));
