import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchDirectory } from '@hostkeel/testing';
import { finishes, fuzzText, LONG } from '@hostkeel/testing/fuzz';
import { applyEdits, encodeEdits } from './accounts/edits.js';
import { editsBetween, Table } from './accounts/table.js';
import { readInverses } from './effects/inverses.js';
import { JOURNAL, STATE, STATE_DIRECTORY } from './state/layout.js';
import { Store } from './state/store.js';
import { editsName, readCommitMoves, readEdits, readOpen, readUndoSteps } from './transaction/journal.js';
import { encodeLines } from './transaction/lines.js';
import { parseInstall } from './units/install-section.js';

describe('the journal', () => {
  const root = scratchDirectory();
  function storeWith(name, text) {
    const path = join(root, STATE_DIRECTORY, STATE.transaction, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return new Store(root, undefined);
  }
  const header = {
    id: 'a',
    serial: 1,
    config: 'b',
    configDigest: 'c',
    bootId: 'd',
    reboot: false,
    commands: [],
    undoCommands: [],
  };
  const files = [
    [
      JOURNAL.undoSteps,
      encodeLines([['1', 'remove', '00644', '0', '0', '7', '', 'ab', '/etc/é b']]),
      readUndoSteps,
    ],
    [JOURNAL.commitMoves, encodeLines([['before/1', 'originals/1-1']]), readCommitMoves],
    [JOURNAL.inverses, encodeLines([['a label', 'rm', '/etc/a/b']]), readInverses],
    [
      editsName(1),
      encodeEdits([['field', 'core:', 7, '/bin/sh', '/bin/bash']]),
      (store) => readEdits(store, { number: '1' }),
    ],
    [JOURNAL.header, JSON.stringify(header), readOpen],
  ];

  it.each(files)('reads %s or calls it damaged', (name, sample, read) => {
    expect(read(storeWith(name, sample))).toBeDefined();
    fuzzText([sample], (text) => {
      try {
        read(storeWith(name, text));
      } catch (error) {
        expect(error.message).toContain(`${name} is damaged`);
      }
    });
  });

  it.each(files)('takes no part of a line of %s for the whole', (name, sample, read) => {
    for (let end = 1; end < sample.length; end++) {
      expect(() => read(storeWith(name, sample.slice(0, end)))).toThrow('is damaged');
      expect(() => read(storeWith(name, `${sample.slice(0, end)}\0${sample.slice(end)}`))).toThrow(
        'is damaged',
      );
    }
  });
});

it('passes any account file through unchanged', () => {
  fuzzText(['root:x:0:0::/root:/bin/sh\n# a\n+::::::\n__proto__:x:1:1:::\n'], (text) => {
    const table = new Table(text);
    expect(table.text().replace(/\n$/, '')).toBe(text.replace(/\n$/, ''));
    const bytes = Buffer.from(text);
    expect(applyEdits(editsBetween('passwd', table, table), bytes).equals(bytes)).toBe(true);
  });
});

it('reads any [Install] section', () => {
  fuzzText(['[Install]\nWantedBy=a.target \\\n "b.target"\n# c\nAlias=\n'], (text) => {
    expect(parseInstall([text]).WantedBy.some((word) => /\s/.test(word))).toBe(false);
  });
  expect(finishes(() => parseInstall([`[Install]\n${'Also=a\n'.repeat(LONG / 2)}`])).Also.length).toBe(
    LONG / 2,
  );
});
