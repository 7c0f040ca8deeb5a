import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { get } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { Interrupted } from '@hostkeel/host-model';
import { PROGRAM_DIRECTORIES } from './system.js';

const TIMEOUT_MS = 300_000;
const MAX_OUTPUT_BYTES = 64 << 20;
const ANSWER_MS = 3000;

export interface Exit {
  status: number;
  stdout: string;
  stderr: string;
}

/** How the system reaches the outside. */
export interface Launcher {
  launch(args: readonly string[], timeoutMs?: number): Promise<Exit>;
  pause(ms: number): Promise<void>;
  /** Whether a GET of the URL succeeds. */
  answers(url: string): Promise<boolean>;
  /** A file under /proc; empty if the kernel has none of that name. */
  proc(name: string): Promise<string>;
}

export const realLauncher: Launcher = {
  pause: delay,
  launch: ([program = '', ...args], timeoutMs = TIMEOUT_MS) =>
    new Promise((done, fail) => {
      // An image's PATH need not cover the places where the host has its programs.
      const PATH = [process.env.PATH ?? [], PROGRAM_DIRECTORIES].flat().join(':');
      execFile(
        program,
        args,
        { timeout: timeoutMs, maxBuffer: MAX_OUTPUT_BYTES, env: { ...process.env, PATH } },
        (error, stdout, stderr) => {
          if (!error) done({ status: 0, stdout, stderr });
          else if (typeof error.code === 'number') done({ status: error.code, stdout, stderr });
          else if (error.killed) fail(new Error(`it did not finish in ${timeoutMs / 1000} s`));
          else if (error.signal === 'SIGTERM') fail(new Interrupted(`${program} was told to stop`));
          else fail(new Error(`${program} did not run to its end (${error.code ?? String(error.signal)})`));
        },
      );
    }),
  answers: (url) =>
    new Promise((done) => {
      get(url, { agent: false, signal: AbortSignal.timeout(ANSWER_MS) }, (response) => {
        done(response.statusCode === 200);
        response.destroy();
      }).on('error', () => done(false));
    }),
  proc: (name) => readFile(`/proc/${name}`, 'utf8').catch(() => ''),
};
