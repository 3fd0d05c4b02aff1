// A module that awaits holds back those that import it, and no others.
import "./fixtures/after-slow.mjs";
import "./fixtures/quick.mjs";

console.log("entry");
