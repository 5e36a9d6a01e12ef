-- The style sheet of the report and of a batch's index, for screens and for paper.
return [[
:root { color-scheme: light; --muted: #5b626b; --rule: #d9dce0; }
body {
  font: 15px/1.45 system-ui, "DejaVu Sans", sans-serif; color: #1c1f24; background: #fff;
  max-width: 1000px; margin: 2.2em auto; padding: 0 1.2em;
}
h1 { font-size: 1.7em; line-height: 1.2; margin: .1em 0 .5em; overflow-wrap: anywhere; }
h2 { font-size: 1.2em; margin: 1.7em 0 .6em; padding-bottom: .2em; }
h2, th, td { border-bottom: 1px solid var(--rule); }
h3 { font-size: 1em; margin: 1em 0 .1em; }
h2, h3, h2 + p, h3 + .note, caption { break-after: avoid; }
p { margin: .4em 0; overflow-wrap: anywhere; }
.note, .kind { color: var(--muted); font-size: .9em; }
.identity { display: grid; grid-template-columns: repeat(4, 1fr); gap: .5em 1em; margin: 0 0 1em; }
.identity > div { display: block; padding: .25em 0 0; border-top: 1px solid var(--rule); }
.identity dt, .signatures dt { font-size: .85em; }
.verdict { border-left: 5px solid #d55e00; background: #fcf4ee; padding: .5em 1em; }
.verdict.sound, .verdict.accept { border-color: #00734f; background: #f1f8f5; }
.verdict.inconclusive { border-color: #e69f00; background: #fdf8e8; }
.verdict.reject { border-color: #b3261e; background: #fcf0ef; }
.verdict strong { font-size: 1.2em; }
.verdict ul { margin: .4em 0; padding-left: 1.2em; overflow-wrap: anywhere; }
.stamp {
  display: inline-block; margin-right: .7em; padding: .05em .55em; border: 2px solid;
  border-radius: 4px; font-size: 1.3em; font-weight: 700; letter-spacing: .06em;
  text-transform: uppercase;
}
td.accept, td.reject, td.inconclusive { font-weight: 700; }
td.accept, .accept .stamp { color: #00734f; }
td.reject, .reject .stamp { color: #b3261e; }
td.inconclusive, .inconclusive .stamp { color: #8a5a00; }
.changes td:last-child { width: 38%; overflow-wrap: anywhere; }
.signatures { display: grid; grid-template-columns: 3fr 3fr 2fr; gap: 0 1.5em; }
.signatures > div { flex-direction: column-reverse; gap: 0; min-height: 3.8em; }
.signatures dt { flex: none; border-top: 1px solid #1c1f24; }
img { display: block; object-fit: contain; max-width: 100%; margin: .4em auto; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: .9em; }
th, td { padding: .25em .6em; text-align: left; vertical-align: top; }
th { vertical-align: bottom; border-bottom-color: var(--muted); }
.number { text-align: right; }
td.number { white-space: nowrap; font-variant-numeric: tabular-nums; }
.cards > div { display: inline-block; vertical-align: top; width: 32.6%; min-width: 200px; }
figure { display: inline-block; vertical-align: top; width: 48%; min-width: 280px; margin: .5em 0; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 0 1.5em; align-items: start; }
.pair > * { min-width: 0; }
.pair img { margin-left: 0; }
.swatch { display: inline-block; width: .9em; height: .9em; margin-right: .35em; }
.cards img { width: 100%; }
img, tr, dl > div, .pair > div, .cards > div, .whole { break-inside: avoid; }
dl { margin: .4em 0; font-size: .9em; }
dl > div { display: flex; gap: 1em; padding: .1em 0; }
dt { flex: 0 0 10em; color: var(--muted); }
dt, dd { margin: 0; overflow-wrap: anywhere; }
@media screen and (max-width: 680px) {
  .pair { display: block; }
  .identity { grid-template-columns: 1fr 1fr; }
}
@page {
  margin: 15mm 14mm;
  @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif; }
}
@media print {
  body { font-size: 9.5pt; max-width: none; margin: 0; padding: 0; }
  .verdict, .swatch { print-color-adjust: exact; }
  img { max-height: 125mm; }
  .wide { overflow: visible; }
}
]]
