// The report's style sheet. An element's colour is --c, which a class sets for each tier and each kind of time.
#pragma once

#include <string_view>

namespace retrace::cli::report {

inline constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --page: #fff; --panel: #f5f6f8; --rule: #d9dde3; --text: #1b1f27; --faint: #5d6675;
  --heat-colour: 255 120 40; --mono: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --panel: #1d2128; --rule: #363d49; --text: #e4e7ec; --faint: #9aa4b3 }
}
.interpreter { --c: #e69f00 } .trace, .native { --c: #1fa67a } .function { --c: #3b86d9 } .baseline { --c: #7fc4e8 }
.regexp, .compiling { --c: #a673d9 } .recording { --c: #d98cb8 } .collecting { --c: #dd5a43 } .parsing { --c: #b09a5e }
.cache { --c: #3b86d9 } .waiting { --c: #98a1ae }
* { box-sizing: border-box }
body { max-width: 1080px; margin: 0 auto; padding: 24px 16px 48px; background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 24px } h2 { margin: 32px 0 2px; font-size: 18px } p { margin: 4px 0 10px }
a { color: inherit } nav a { margin-right: 14px; white-space: nowrap }
small, .note, nav, footer { color: var(--faint); font-size: 13px } footer { margin-top: 36px }
code, .listing { font: 12.5px/1.55 var(--mono); tab-size: 2; unicode-bidi: bidi-override; direction: ltr }
code { white-space: pre-wrap } mark { background: rgb(var(--heat-colour) / .3); color: inherit; border-radius: 2px }
.verdict { margin: 14px 0 0; padding: 10px 14px; border-left: 4px solid var(--c); background: var(--panel) }
.bar { display: flex; height: 10px; border-radius: 3px; overflow: hidden; background: var(--panel) }
.bar i { background: var(--c) } .bar.wide { height: 22px; margin: 8px 0 }
.key { white-space: nowrap; margin-right: 8px }
.key::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 2px;
  background: var(--c) }
.phases { display: grid; grid-template-columns: repeat(auto-fill, minmax(290px, 1fr)); gap: 1px 36px; margin: 0;
  padding: 0; font-size: 14px }
.phases li { display: grid; grid-template-columns: 1fr auto 4.4em }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
details { border-top: 1px solid var(--rule) } details > :not(summary) { margin-left: 18px }
details[open] { padding-bottom: 10px }
summary, .row { display: grid; grid-template-columns: 8px 1fr 9em 120px 4.8em 3.6em; gap: 0 10px; align-items: center;
  padding: 5px 0 }
summary { cursor: pointer } summary:hover { background: var(--panel) }
summary::before, .row::before { content: ""; color: var(--faint) } summary::before { content: "▸" }
[open] > summary::before { content: "▾" } .row { border-top: 1px solid var(--rule) }
.setback summary, .row { grid-template-columns: 8px 1fr auto 4.8em }
.listing { overflow-x: auto; background: var(--panel); border-radius: 4px; padding: 4px 0 }
.listing table { border-collapse: collapse; width: 100% }
.listing tr { background: rgb(var(--heat-colour) / calc(var(--heat, 0) * .45)) }
.listing td { padding: 0 8px; white-space: pre; text-align: right } .listing td:first-child { min-width: 6em }
.listing td:nth-child(2) { color: var(--faint); user-select: none } .listing td:last-child { width: 100%; text-align: left }
.tree { margin-top: 12px; font-size: 13.5px; overflow-x: auto } .tree ul { margin: 0 0 0 12px; padding: 0; list-style: none }
.tree li { position: relative; min-width: 240px; padding: 6px 0 0 20px; border-left: 2px solid var(--rule) }
.tree li:last-child { border-color: transparent }
.tree li::before { content: ""; position: absolute; left: -2px; top: 0; width: 18px; height: 17px;
  border: solid var(--rule); border-width: 0 0 2px 2px }
.node { display: inline-block; padding: 0 8px; border: 1.5px solid var(--c); border-radius: 10px }
.tree code, .places code { display: block } .tree li > code { margin-left: 22px; color: var(--faint) }
.tree li:has(> ul) > code { margin-left: 12px; padding-left: 8px; border-left: 2px solid var(--rule) }
.places { padding: 0 } .places li { display: grid; grid-template-columns: 4.5em 1fr; gap: 12px; padding: 3px 0 }
@media (max-width: 700px) {
  summary { grid-template-columns: 8px 1fr 4.8em 3.6em } summary .bar, summary .key { display: none }
  details > :not(summary) { margin-left: 0 } .setback summary small { display: none }
  .setback summary { grid-template-columns: 8px 1fr auto }
}
)css";

}  // namespace retrace::cli::report
