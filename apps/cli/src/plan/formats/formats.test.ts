import { createHash } from 'node:crypto';
import { config, withFile } from '../../../test/cli.js';
import { hostConfig, plan } from '../../../test/plans.js';
import { toHtml } from './html.js';
import { code, codeInCell, fenced, prose } from './markdown-text.js';
import { MOST_BYTES, toMarkdown } from './markdown.js';

const change = (name, lines = []) => ({
  kind: 'file',
  name,
  change: 'added',
  cost: 'no action',
  rule: 'a rule',
  lines,
});
const report = (changes, more = {}) => ({
  pool: 'worker',
  from: 'a',
  to: 'b',
  changes,
  disruption: 'none',
  total: 'Some.',
  notes: [],
  ...more,
});
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

it('writes a comment with the summary first', async () => {
  const { out } = await plan(withFile('50-a', 'old\n'), withFile('50-a', 'new\n'), '-o', 'markdown');
  expect(out.replace(/[0-9a-f]{32}/g, 'HASH').replaceAll('`', "'")).toBe(`## Hostkeel plan

**Nodes would be drained and rebooted.**

| Pool | Added | Modified | Removed | Highest cost | Drain |
| --- | --: | --: | --: | --- | --- |
| 'worker' | 0 | 1 | 0 | reboot | yes |

### Pool 'worker'

From 'rendered-worker-HASH' to 'rendered-worker-HASH'.

1 change. On each node: drain, reboot.

- modified file '/etc/a' by '50-a': **drain, reboot** (no rule matches)

  '''diff
  @@ -1,1 +1,1 @@
  -old
  +new
  '''
`);
});

it.each(['markdown', 'html'])('warns the reviewer in %s', async (format) => {
  const now = config('a', 'worker', { fips: true }) + hostConfig({ upgrade: { id: 'a', scope: 'all' } });
  const { out } = await plan('', now, '-o', format);
  expect(out).toMatch(/Warning.*cannot be undone[^]*Warning.*fips is set when a machine is installed/);
});

it.each([toMarkdown, toHtml])('says so when no pool is affected, case %#', (write) => {
  expect(write([])).toContain('No changes: no pool is affected.');
});

it.each([
  [code('`a``'), '``` `a`` ```'],
  [codeInCell('a\\|b'), '`a\\\\u007cb`'],
  [
    prose('restart @all, #1 (GH-2) deadbeef <b> [a](b) www. *x*'),
    'restart `@all`, `#1` (`GH-2`) `deadbeef` `<b>` `[a](b`) `www`. `*x*`',
  ],
  [fenced('diff', [' ````', '</details>']).join('\n'), '`````diff\n ````\n</details>\n`````'],
  [fenced('diff', ['`'.repeat(300)]).join('\n'), '```diff\n(300 backticks)\n```'],
])('keeps text as text in Markdown: %j', (written, expected) => expect(written).toBe(expected));

describe('a comment that would be too long', () => {
  const fitted = (reports) => {
    const text = toMarkdown(reports);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MOST_BYTES);
    return text;
  };

  it('loses its largest diffs, and keeps every change', () => {
    const large = times(3, (index) =>
      change(
        `/large${index}`,
        times(120, () => `+${'é'.repeat(100)}`),
      ),
    );
    const text = fitted([report([...large, change('/small', ['+kept'])])]);
    expect(text).toContain('leaves out 1 of 4 diffs.');
    expect(text).toMatch(/large0[^]*large1[^]*large2.*Diff left out[^]*\+kept/);
  });

  it('then loses the ends of lists, and still counts them', () => {
    const many = report(
      times(3000, (index) => change(`/etc/${index}`, ['+a'])),
      { warnings: ['Mind this.'] },
    );
    const text = fitted([many, report([change('/last')], { pool: 'infra' })]);
    expect(text).toMatch(/\| 3000 \|[^]*Mind this[^]*ends of long lists[^]*Left out: \d+ changes[^]*\/last/);
  });

  it('keeps the costliest change of a long list, and which nodes get it', () => {
    const costly = {
      ...change('nosmt', ['only on nodes with gpu']),
      level: 3,
      reach: ['only on nodes with gpu'],
    };
    const text = fitted([report([...times(3000, (index) => change(`/etc/${index}`, ['+a'])), costly])]);
    expect(text).toMatch(/nosmt.*only on nodes with gpu.*Diff left out/);
  });

  it('then loses pools, but not their cost', () => {
    const pools = [...times(900, () => report([change('/a')])), report([], { disruption: 'drain' })];
    expect(fitted(pools)).toMatch(/Nodes would be drained[^]*leaves out every change and \d+ pools/);
  });
});

it("lets no user's text into the markup of the page, and allows only its own style", () => {
  const pageOf = (text) => {
    const entry = { ...change(text, [`+${text}`]), kind: text, source: text, cost: text, rule: text };
    const texts = { pool: text, from: text, to: `${text}2`, total: text, notes: [text], warnings: [text] };
    return toHtml([report([entry], texts)]);
  };
  const page = pageOf('</pre></details><script src="a">&lt;');
  expect(page.match(/<[^>]*>/g)).toEqual(pageOf('a').match(/<[^>]*>/g));
  expect(page).not.toContain('&lt;');
  const style = createHash('sha256')
    .update(/<style>([^]*)<\/style>/.exec(page)[1])
    .digest('base64');
  expect(page).toContain(`content="default-src 'none'; style-src 'sha256-${style}';`);
});
