// Requests are answered in the order they were made, before, while and after the body runs.
async function* steps() {
  try {
    yield await "first";
    yield Promise.resolve("second");
  } finally {
    yield "cleanup";
  }
}

async function show(label, requests) {
  const generator = steps();
  const answers = [];
  await Promise.all(requests.map(([method, value]) => generator[method](value).then(
    ({ value, done }) => answers.push(`${value}${done ? "." : ""}`),
    (reason) => answers.push(`!${reason}`))));
  console.log(label, answers.join(" "));
}

(async () => {
  await show("to the end:", [["next"], ["next"], ["next"], ["next"], ["next"]]);
  await show("return:", [["next"], ["return", Promise.resolve("r")], ["next"], ["return", "late"], ["next"]]);
  await show("throw:", [["next"], ["throw", "t"], ["next"], ["throw", "late"]]);
  await show("unstarted:", [["return", Promise.reject("no")], ["next"]]);
})();
