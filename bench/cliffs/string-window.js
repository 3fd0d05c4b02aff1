// A long string loses a character at its front and gains one at its back.
let text = "abcdefghij".repeat(10000);
let hash = 0;
for (let i = 0; i < 100000; i++) {
  hash = (hash * 31 + text.charCodeAt(0)) | 0;
  text = text.slice(1) + (i % 10);
}
console.log(hash + " " + text.slice(-10));
