// After an await, a trace goes on through the async functions that are waiting.
async function fail() { await null; throw new Error("late"); }
async function middle() { await fail(); }
class Service { async run() { await middle(); } }
const places = (error) => error.stack.split("\n").slice(1).map((line) => line.replace(/\(.*\.js:/, "("));

(async function main() {
  try {
    await new Service().run();
  } catch (error) {
    console.log(places(error).join("\n"));
  }
  // With two waiters there is no one caller.
  const shared = fail();
  shared.catch(() => {});
  try {
    await shared;
  } catch (error) {
    console.log(places(error).length);
  }
})();
