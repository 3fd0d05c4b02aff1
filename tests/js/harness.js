// Assertions for the tests in this folder; the runner loads this file first, with -I.
// Nothing here loops, so the harness adds no trace to the counters that a test checks.
(function (global) {
  "use strict";

  function sameValue(a, b) {
    return a === b ? a !== 0 || 1 / a === 1 / b : a !== a && b !== b;
  }

  // Halving the range keeps the recursion shallow.
  function sameElements(a, b, start, end) {
    if (end - start < 2) return start === end || ((start in a) === (start in b) && same(a[start], b[start]));
    var middle = (start + end) >>> 1;
    return sameElements(a, b, start, middle) && sameElements(a, b, middle, end);
  }

  function same(a, b) {
    if (sameValue(a, b)) return true;
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length && sameElements(a, b, 0, a.length);
  }

  function show(value) {
    if (sameValue(value, -0)) return "-0";
    if (typeof value === "string") return '"' + value + '"';
    if (typeof value === "bigint") return value + "n";
    if (Array.isArray(value)) return "[" + Array.prototype.map.call(value, show).join(", ") + "]";
    try {
      return String(value);
    } catch (error) {
      return "an object";
    }
  }

  function fail(problem, label) {
    throw new Error(label === undefined ? problem : label + ": " + problem);
  }

  global.assert = function assert(condition, label) {
    if (!condition) fail("assertion failed", label);
  };

  // SameValue, element by element for arrays. A hole differs from undefined.
  global.assertEqual = function assertEqual(actual, expected, label) {
    if (!same(actual, expected)) fail("expected " + show(expected) + ", got " + show(actual), label);
  };

  // `type` is a constructor and `message` a part of the error's message; both are optional. Returns what was thrown.
  global.assertThrows = function assertThrows(action, type, message) {
    if (typeof action !== "function") fail("assertThrows takes the function first");
    if (type !== undefined && action.prototype instanceof Error) fail("assertThrows takes the error type second");
    try {
      action();
    } catch (error) {
      if (type !== undefined && !(error instanceof type)) fail("expected a " + type.name + ", got " + show(error));
      if (message !== undefined && String(error.message).indexOf(message) < 0) {
        fail("expected a message with " + show(message) + ", got " + show(error.message));
      }
      return error;
    }
    fail("expected an exception from " + action);
  };
})(this);
