import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { run } from '../src/program.js';

const FIXTURES = join(__dirname, '../fixtures');
export const fixture = (name: string) => join(FIXTURES, name);

/** Runs a command line in this process. Paths of fixtures are shortened in what it prints. */
export async function hostkeel(args: string[], stdin: string | Buffer = '') {
  const printed = { out: '', err: '' };
  const status = await run(args, {
    stdin: () => Readable.from([Buffer.from(stdin)]),
    out: (text) => (printed.out += text.replaceAll(`${FIXTURES}/`, '')),
    err: (text) => (printed.err += text.replaceAll(`${FIXTURES}/`, '')),
  });
  return { status, ...printed };
}

const directories: string[] = [];
afterAll(() => directories.forEach((path) => rmSync(path, { recursive: true })));

export function directoryOf(files: Record<string, string>): string {
  const root = mkdtempSync(join(tmpdir(), 'hostkeel-cli-'));
  directories.push(root);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

export const ROLE = 'machineconfiguration.openshift.io/role';

/** One document, with the separator after it. */
export function manifest(fields: object): string {
  return `${JSON.stringify({ apiVersion: 'machineconfiguration.openshift.io/v1', kind: 'MachineConfig', ...fields })}\n---\n`;
}

/** A config whose only effect is a kernel argument of its own name. */
export function config(name: string, role = 'worker', spec: object = { kernelArguments: [name] }): string {
  return manifest({ metadata: { name, labels: { [ROLE]: role } }, spec });
}

export function withIgnition(name: string, sections: object): string {
  return config(name, 'worker', { config: { ignition: { version: '3.5.0' }, ...sections } });
}

export function withFile(name: string, contents: string | Buffer, path = '/etc/a'): string {
  const source = `data:;base64,${Buffer.from(contents).toString('base64')}`;
  return withIgnition(name, { storage: { files: [{ path, contents: { source } }] } });
}

export function pool(name: string, ...values: string[]): string {
  const machineConfigSelector = { matchExpressions: [{ key: ROLE, operator: 'In', values }] };
  return manifest({ kind: 'MachineConfigPool', metadata: { name }, spec: { machineConfigSelector } });
}
