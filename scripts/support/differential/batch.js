// batch.js INPUT FILE...: runs each script in a realm of its own, and prints its lines after its place in the list.
const { readFileSync, writeSync } = require("node:fs");
const vm = require("node:vm");

const [input, ...files] = process.argv.slice(2);

function run(index) {
  if (index === files.length) return;
  const realm = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  realm.process = { argv: ["", "", input] };
  realm.console = { log: (...words) => writeSync(1, `${index} ${words.join(" ")}\n`) };
  setImmediate(run, index + 1);
  vm.runInContext(readFileSync(files[index], "utf8"), realm, files[index]);
}

run(0);
