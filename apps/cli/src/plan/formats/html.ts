import { createHash } from 'node:crypto';
import type { ChangeReport, PlanReport } from '@hostkeel/overview';
import { toLines } from '../../command.js';
import { SYMBOLS } from '../words.js';
import { STYLE } from './html-style.js';
import { cellsOf, COLUMNS, TITLE, verdictOf } from './summary.js';

/** By the first character of a line of a diff. */
const LINE_CLASSES: Partial<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'faint' };

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One page that needs no other file. Users' text is only ever the content of an element. */
export function toHtml(reports: readonly PlanReport[]): string {
  const style = createHash('sha256').update(STYLE).digest('base64');
  const policy = `default-src 'none'; style-src 'sha256-${style}'; base-uri 'none'; form-action 'none'`;
  return toLines([
    '<!doctype html>',
    '<html lang="en">',
    '<head>',
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${TITLE}</title>`,
    `<style>${STYLE}</style>`,
    '</head>',
    '<body><main>',
    `<h1>${TITLE}</h1>`,
    `<p class="verdict">${verdictOf(reports)}</p>`,
    ...(reports.length > 0 ? table(reports) : []),
    ...reports.flatMap(({ pool, warnings = [] }) =>
      warnings.map(
        (warning) =>
          `<p class="warning"><strong>Warning</strong> for ${escape(pool)}: ${escape(warning)}</p>`,
      ),
    ),
    ...reports.flatMap(section),
    '</main></body>',
    '</html>',
  ]);
}

function table(reports: readonly PlanReport[]): string[] {
  return [
    '<div class="summary"><table>',
    `<thead><tr>${COLUMNS.map((column) => `<th scope="col">${column}</th>`).join('')}</tr></thead>`,
    '<tbody>',
    ...reports.map((report, index) => {
      const cells = cellsOf(report).map((cell) => `<td>${cell}</td>`);
      return `<tr><th scope="row"><a href="#pool-${index}">${escape(report.pool)}</a></th>${cells.join('')}</tr>`;
    }),
    '</tbody>',
    '</table></div>',
  ];
}

function section({ pool, from, to, changes, total, notes }: PlanReport, index: number): string[] {
  const [old, now] = [`<code>${escape(from)}</code>`, `<code>${escape(to)}</code>`];
  return [
    `<section id="pool-${index}">`,
    `<h2>Pool ${escape(pool)}</h2>`,
    `<p class="faint">${from === to ? `Stays on ${now}` : `From ${old} to ${now}`}</p>`,
    `<p>${escape(total)}</p>`,
    ...changes.map(card),
    ...(notes.length > 0 ? [`<pre class="notes">${notes.map((note) => line(note)).join('')}</pre>`] : []),
    '</section>',
  ];
}

function card({ kind, name, change, source, cost, rule, lines }: ChangeReport): string {
  const head = [
    `<span class="badge ${change}">${SYMBOLS[change]} ${change}</span>`,
    `${escape(kind)} <code>${escape(name)}</code>`,
    ...(source ? [`<span class="faint">by ${escape(source)}</span>`] : []),
    `<span class="cost"><strong>${escape(cost)}</strong> <span class="faint">(${escape(rule)})</span></span>`,
  ].join(' ');
  if (lines.length === 0) return `<div class="change"><div class="head">${head}</div></div>`;
  const diff = lines.map((text) => line(text, LINE_CLASSES[text.charAt(0)])).join('');
  return `<details class="change" open><summary class="head">${head}</summary><pre>${diff}</pre></details>`;
}

function line(text: string, style?: string): string {
  return `<span${style ? ` class="${style}"` : ''}>${escape(text)}\n</span>`;
}
