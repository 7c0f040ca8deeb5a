import { readdirSync, readFileSync } from 'node:fs';

/** The resident set of a process, as /proc has it. */
export function residentMiB(pid: number | undefined): number {
  return Number(/^VmRSS:\s*(\d+) kB/m.exec(readFileSync(`/proc/${pid ?? 0}/status`, 'utf8'))?.[1]) / 1024;
}

/** The time that the present threads of a process have spent on a core. It is finer than the ticks in /proc/PID/stat. */
export function cpuSeconds(pid: number | undefined): number {
  const tasks = `/proc/${pid ?? 0}/task`;
  return readdirSync(tasks).reduce(
    (sum, task) => sum + parseInt(readFileSync(`${tasks}/${task}/schedstat`, 'utf8'), 10) / 1e9,
    0,
  );
}
