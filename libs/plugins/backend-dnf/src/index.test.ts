import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Interrupted } from '@hostkeel/host-model';
import { checkRpmSpelling } from '@hostkeel/profiles';
import { DNF_CONF, holding, readExcludes } from './holds.js';
import plugin from './index.js';
import { capabilities, stillNeeded } from './needs.js';
import { readTable } from './table.js';

const rowsOf = (text) => readTable(text).map(({ does, name, version }) => `${does} ${name} ${version}`);

describe("dnf's table", () => {
  it('is read from dnf 4, with a broken row, a size in bytes and an obsoleted package', () => {
    const text = `Dependencies resolved.
Installing:
 a-very-long-name
        x86_64  2:1.0-1.el9   base   512  
     replacing  old.tool.noarch 0.9-1
 k      noarch  1-1  base  1.2 M
Skipping packages with broken dependencies:
 broken noarch  1-1  base  1 k
Removing dependent packages:
 gone   noarch  3-1  @base  12 k

Transaction Summary
`;
    expect(rowsOf(text)).toEqual([
      'install a-very-long-name 2:1.0-1.el9',
      'obsolete old.tool 0.9-1',
      'install k 1-1',
      'remove gone 3-1',
    ]);
  });

  it('is read from dnf 5', () => {
    const text = `Package  Arch  Version  Repository  Size
Upgrading:
 bash              x86_64 0:5.2-2.fc41 updates   8.1 MiB
   replacing bash  x86_64 0:5.2-1.fc41 <unknown> 8.1 MiB
Installing dependencies:
 new               noarch 1:1-1.fc41   updates   0.0   B
   replacing old.x noarch 0:1-1.fc41   fedora   10.0 KiB

Transaction Summary:
 Installing: 1 package
`;
    expect(rowsOf(text)).toEqual([
      'replace bash 5.2-2.fc41',
      'install new 1:1-1.fc41',
      'obsolete old.x 1-1.fc41',
    ]);
  });

  it('is refused where a row is not understood', () => {
    expect(() => readTable('Removing:\n systemd\n')).toThrow('at "systemd"');
  });
});

it.each([
  ['[main]\ngpgcheck=1\n', []],
  [
    '[main]\nexclude = kubelet,g++-doc\n  kube*\nbest=1\n[other]\nexclude=g++\n',
    ['kubelet', 'g++-doc', 'kube*'],
  ],
])('holds beside the excludes of %j, and leaves the file as it was', async (text, own) => {
  const directory = fs.mkdtempSync(join(tmpdir(), 'hostkeel-dnf-'));
  const path = join(directory, 'dnf.conf');
  const run = async ([program, ...args]) =>
    execFileSync(
      program,
      args.map((arg) => (arg === DNF_CONF ? path : arg)),
      { encoding: 'utf8' },
    );
  try {
    fs.writeFileSync(path, text);
    await run(holding(true, ['g++', 'b', 'g++'])[0]);
    expect(await readExcludes({ run })).toEqual(['b', 'g++', ...own]);
    await run(holding(false, ['g++', 'b', 'b'])[0]);
    expect(fs.readFileSync(path, 'utf8')).toBe(text);
    expect(fs.readdirSync(directory)).toEqual(['dnf.conf']);
  } finally {
    fs.rmSync(directory, { recursive: true });
  }
});

it('gives no answer from a program that was told to stop', async () => {
  const { packages, upgrades } = plugin.provide(undefined).backEnds[0];
  const host = { has: () => true, run: () => Promise.reject(new Interrupted('told to stop')) };
  await expect(upgrades.wantsReboot(host)).rejects.toThrow(Interrupted);
  await expect(packages.installed(host)).rejects.toThrow(Interrupted);
  await expect(packages.ships('/etc/a', host)).rejects.toThrow(Interrupted);
  await expect(readExcludes(host)).rejects.toThrow(Interrupted);
});

it('keeps what is needed, at any remove, unless another package provides it', () => {
  const one = (name, requires, provides = name) => ({
    name,
    requires: capabilities(requires),
    provides: [provides],
  });
  const all = [
    one('app', '(liba.so()(64bit) >= 2 if d) mta'),
    one('a', '(b or x)', 'liba.so()(64bit)'),
    one('b', ''),
    one('c', '', 'mta'),
    one('postfix', '', 'mta'),
    one('d', ''),
  ];
  expect(Object.fromEntries(stillNeeded(all, new Set('abcd')))).toEqual({ a: 'app', b: 'a' });
});

it.each([['-y'], ['@core'], ['a*'], ['/bin/sh'], ['a.rpm'], ['a,b'], ['a', '1*']])(
  'refuses %s %s',
  (...args) => {
    expect(() => checkRpmSpelling(...args)).toThrow('is not');
  },
);
