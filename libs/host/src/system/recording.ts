import * as fs from 'node:fs';
import { uptime } from 'node:os';
import { dirname, join } from 'node:path';
import type { HostPrograms } from '@hostkeel/plugin-api';
import * as z from 'zod';
import { ifPresent } from '../disk/errors.js';
import type { Shape } from '../disk/node.js';
import { Tree } from '../disk/tree.js';
import { STATE_DIRECTORY } from '../state/layout.js';
import { outputOf } from './host-programs.js';
import { realLauncher } from './launcher.js';
import { describeCommand, NO_VITALS, type RecordedAttributes, type System } from './system.js';

const MAX_LOG_BYTES = 1 << 20;

const ownersSchema = z.record(
  z.string(),
  z.object({ uid: z.number(), gid: z.number(), mode: z.number().optional() }),
);

/** The files under `recorded/`. Reading creates nothing. */
class Recordings {
  readonly #tree: Tree;

  constructor(root: string) {
    this.#tree = new Tree(root);
  }

  read(name: string): string | undefined {
    return ifPresent(() => fs.readFileSync(this.#locate(name), 'utf8'));
  }

  write(name: string, text: string): void {
    const location = this.#prepare(name);
    fs.writeFileSync(`${location}.new`, text);
    fs.renameSync(`${location}.new`, location);
  }

  log(line: string): void {
    const location = this.#prepare('actions.log');
    const size = fs.statSync(location, { throwIfNoEntry: false })?.size ?? 0;
    if (size > MAX_LOG_BYTES) fs.renameSync(location, `${location}.1`);
    fs.appendFileSync(location, `${line}\n`);
  }

  #locate(name: string): string {
    return this.#tree.locate(this.#tree.resolve(`${STATE_DIRECTORY}/recorded/${name}`));
  }

  #prepare(name: string): string {
    const location = this.#locate(name);
    fs.mkdirSync(dirname(location), { recursive: true });
    return location;
  }
}

function usableMode(kind: Shape['kind'], mode: number): number {
  return mode | (kind === 'directory' ? 0o700 : 0o400);
}

function recordedAttributes(recordings: Recordings): RecordedAttributes {
  let owners: z.infer<typeof ownersSchema> = {};
  return {
    usableMode,
    load() {
      owners = ownersSchema.parse(JSON.parse(recordings.read('owners.json') ?? '{}'));
    },
    // The user who runs the process plays root.
    get: (path, real) => ({
      ...real,
      ...(real.uid === process.geteuid?.() && { uid: 0, gid: 0 }),
      ...owners[path],
    }),
    set(path, { kind, mode, uid, gid }) {
      const { [path]: old, ...others } = owners;
      const hidden = usableMode(kind, mode) !== mode;
      const needed = kind !== 'absent' && (hidden || uid !== 0 || gid !== 0);
      const entry = needed ? { uid, gid, ...(hidden && { mode }) } : undefined;
      if (JSON.stringify(old) === JSON.stringify(entry)) return;
      owners = entry ? { ...others, [path]: entry } : others;
      recordings.write('owners.json', `${JSON.stringify(owners, null, 2)}\n`);
    },
  };
}

function programsIn(directory: string): HostPrograms {
  return {
    has: (program) => fs.existsSync(join(directory, program)),
    run: async ([program = '', ...args]) =>
      outputOf([program], await realLauncher.launch([join(directory, program), ...args])),
  };
}

/**
 * A machine that only writes down what it is asked to do. It serves any root that is not running.
 * A unit that `recorded/failing` lists is unhealthy after a restart or reload, and `check/NAME` there fails that check.
 * The modules that `recorded/loaded` lists stay loaded.
 * Back ends get the programs in `standIns`, if that is given, and one called `reboot` there is told of reboots.
 * With `clearsRun` a reboot empties the root's /run, as a real one does. That is only for a root that nothing runs from.
 */
export function recordingSystem(root: string, standIns?: string, clearsRun = false): System {
  const programs = standIns === undefined ? undefined : programsIn(standIns);
  const recordings = new Recordings(root);
  const boots = (): number => Number(recordings.read('boots') ?? 0);
  const listed = (name: string): string[] => recordings.read(name)?.match(/\S+/g) ?? [];
  const later = <T>(act: () => T): Promise<T> => Promise.resolve().then(act);
  return {
    bootId: () => later(() => `recorded-${boots()}`),
    uptimeMs: () => later(() => Math.round(uptime() * 1000)),
    run: (command) => later(() => recordings.log(describeCommand(command))),
    async reboot() {
      if (programs?.has('reboot')) await programs.run(['reboot']);
      // After the shutdown, which reads a staged deployment from there.
      if (clearsRun) clearRun(new Tree(root));
      recordings.log('reboot');
      recordings.write('boots', `${boots() + 1}\n`);
    },
    programs,
    vitals: () => Promise.resolve(NO_VITALS),
    health: (units) =>
      later(() => {
        const failing = listed('failing');
        return units.filter((unit) => failing.includes(unit)).map((unit) => `${unit} is failed`);
      }),
    check: ({ name }) =>
      later(() => {
        recordings.log(`check ${name}`);
        return listed('failing').includes(`check/${name}`) ? 'ended with status 1' : undefined;
      }),
    loadedModules: () => later(() => listed('loaded')),
    relabel: () => Promise.resolve(),
    attributes: process.geteuid?.() === 0 ? undefined : recordedAttributes(recordings),
  };
}

function clearRun(tree: Tree): void {
  for (const name of tree.glance('/run').kind === 'directory' ? tree.list('/run') : [])
    fs.rmSync(tree.locate(`/run/${name}`), { recursive: true, force: true });
}
