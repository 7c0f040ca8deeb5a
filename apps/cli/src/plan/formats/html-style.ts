export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f7f9; --text: #1b2129; --faint: #535d69; --rule: #d3d9e0; --link: #0a58b8;
  --added: #14622e; --added-fill: #e2f6e7; --removed: #a31b23; --removed-fill: #fdeaea;
  --caution: #744b00; --caution-fill: #fff5d9;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #11151a; --panel: #1a2028; --text: #e3e8ee; --faint: #a0abb8; --rule: #353e4a; --link: #7db7ff;
    --added: #86dfa0; --added-fill: #14291c; --removed: #ffa3a3; --removed-fill: #351a1d;
    --caution: #f2cb6c; --caution-fill: #2e2611;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 64rem; margin: 0 auto; padding: 2rem 1rem 3rem; overflow-wrap: anywhere; }
h1 { margin: 0; color: var(--faint); font-size: 1rem; font-weight: 600; }
h2 { margin: 2.5rem 0 0; font-size: 1.25rem; break-after: avoid; }
p { margin: 0.4rem 0; }
a { color: var(--link); }
code, pre { font: 0.87rem/1.55 ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace; }
.verdict { margin: 0.1rem 0 1.25rem; font-size: 1.6rem; font-weight: 650; line-height: 1.25; }
.faint { color: var(--faint); }
.summary { margin-bottom: 1rem; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 0.45rem 0.75rem; border-bottom: 1px solid var(--rule); text-align: left; }
thead th { color: var(--faint); font-size: 0.85rem; }
tr > :first-child { padding-left: 0; }
tr > :nth-child(n + 2):nth-child(-n + 4) { text-align: right; }
tr > :nth-child(5) { padding-left: 6%; }
.warning { padding: 0.6rem 0.9rem; border-left: 4px solid var(--caution); background: var(--caution-fill); }
.warning strong { color: var(--caution); }
.change { margin: 0.75rem 0; border: 1px solid var(--rule); border-radius: 6px; overflow: hidden; }
.head { padding: 0.55rem 0.9rem; background: var(--panel); break-inside: avoid; break-after: avoid; }
.head code { font-weight: 700; white-space: pre-wrap; }
summary { display: block; cursor: pointer; }
summary::before { content: 'Show'; float: right; margin-left: 1rem; color: var(--link); font-size: 0.85rem; }
[open] > summary::before { content: 'Hide'; }
summary:focus-visible { outline: 2px solid var(--link); outline-offset: -2px; }
.cost { display: block; margin-top: 0.2rem; font-size: 0.9rem; }
.badge { margin-right: 0.3rem; padding: 0.1rem 0.5rem; border: 1px solid; border-radius: 1rem; font-size: 0.8rem; font-weight: 600; white-space: nowrap; }
.added { background: var(--added-fill); color: var(--added); }
.removed { background: var(--removed-fill); color: var(--removed); }
.modified { background: var(--caution-fill); color: var(--caution); }
pre { margin: 0; padding: 0.4rem 0; white-space: pre-wrap; tab-size: 4; }
details pre { border-top: 1px solid var(--rule); }
/* What wraps is indented, so that it cannot pass for a line of its own. */
pre span { display: block; padding: 0 0.9rem 0 calc(0.9rem + 2ch); text-indent: -2ch; }
.notes { margin-top: 0.75rem; border-left: 4px solid var(--rule); }
@media (max-width: 30rem) {
  th, td { padding: 0.4rem 0.25rem; font-size: 0.8rem; }
  thead th { font-size: 0.7rem; }
}
@media print {
  body { font-size: 10pt; }
  main { max-width: none; padding: 0; }
  a { color: inherit; text-decoration: none; }
  pre, code { font-size: 8.5pt; }
  summary::before { display: none; }
  .change { overflow: visible; }
  details::details-content { content-visibility: visible; }
}
`;
