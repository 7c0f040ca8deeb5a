import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { workspacePath } from '@hostkeel/programs';
import { blocksOf } from '../test/markdown.js';

const script = blocksOf('docs/plan-reports.md').find(({ text }) => text.startsWith('#!/bin/sh')).text;
const root = mkdtempSync(join(tmpdir(), 'hostkeel-recipe-'));
afterAll(() => rmSync(root, { recursive: true }));

it("runs the manual's script for CI on a branch of a git repository", () => {
  const [cwd, OUT] = [join(root, 'my repo'), join(root, 'my reports')];
  // Nothing of the caller's git may reach this repository, nor the other way round.
  const env = { PATH: `${root}:${process.env.PATH}`, HOME: root, GIT_CONFIG_NOSYSTEM: '1', OUT };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd,
      env,
      encoding: 'utf8',
    });
  const commit = (name) => {
    const metadata = { name, labels: { 'machineconfiguration.openshift.io/role': 'worker' } };
    const config = { apiVersion: 'machineconfiguration.openshift.io/v1', kind: 'MachineConfig', metadata };
    mkdirSync(join(cwd, 'configs'), { recursive: true });
    writeFileSync(
      join(cwd, `configs/${name}.yaml`),
      JSON.stringify({ ...config, spec: { kernelArguments: [name] } }),
    );
    git('add', '.');
    git('commit', '-qm', name);
  };
  const reportFrom = (BASE) => {
    const { status, stderr } = spawnSync('sh', ['-c', script], {
      cwd,
      env: { ...env, BASE, NODE: process.execPath, CLI: workspacePath('dist/cli.cjs') },
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([3, expect.stringContaining('pool worker exceeds')]);
    expect(readFileSync(join(OUT, 'plan.html'), 'utf8')).toContain('<code>second</code>');
    return readFileSync(join(OUT, 'plan.md'), 'utf8').match(/^- \w+ \w+ `\w+`/gm);
  };
  writeFileSync(join(root, 'hostkeel'), '#!/bin/sh\nexec "$NODE" "$CLI" "$@"\n', { mode: 0o755 });
  mkdirSync(cwd);
  git('init', '-qb', 'main');
  git('commit', '-qm', 'No configs yet', '--allow-empty');
  commit('first');
  git('branch', 'change');
  commit('later');
  git('checkout', '-q', 'change');
  commit('second');

  expect(reportFrom('main')).toEqual(['- added kernelArgument `second`']);
  expect(reportFrom('HEAD~2')).toEqual(['- added kernelArgument `first`', '- added kernelArgument `second`']);
  expect(git('worktree', 'list').trim().split('\n')).toHaveLength(1);
}, 60_000);
