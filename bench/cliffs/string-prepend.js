// A string grows at its front, and then at both ends, and is read after each step.
let text = "";
let hash = 0;
for (let i = 0; i < 100000; i++) {
  text = (i % 10) + text;
  hash = (hash * 31 + text.charCodeAt(i >> 1)) | 0;
}
for (let i = 0; i < 30000; i++) {
  text = "(" + text + ")";
  hash = (hash * 31 + text.charCodeAt(i * 2)) | 0;
}
console.log(hash + " " + text.length);
